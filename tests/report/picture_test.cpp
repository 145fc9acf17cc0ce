#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "lpexplain/scatter.hpp"
#include "report/sample.hpp"

namespace lpexplain::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using Kind = Picture::Kind;
using Term = Predicate::Term;

constexpr ColumnNumber level = 4, site = 5;

/// Columns a to d are even from -10 to 10, and level is 0 to 4. Rows of the group are like the
/// rest.
Explanation with_group(HandGroup group) {
  HandMade made({"a", "b", "c", "d", "level"}, {"site"});
  const auto row = [&] {
    const auto even = [&] { return made.uniform(-10, 10); };
    return HandRow{{even(), even(), even(), even(), std::floor(made.uniform(0, 5))},
                   {even() > 0 ? "north" : "south"}};
  };
  made.add_ordinary(1500, row);
  group.size = 40;
  made.add_group(std::move(group), row);
  return made.explain();
}

/// Such as "scatter a b", for each picture.
std::vector<std::string> pictures_of(const HandGroup& group) {
  std::vector<std::string> names;
  for (const Picture& picture : to_pictures(with_group(group))) {
    std::string name = std::array{"scatter", "distributions", "bars", "profile"}.at(
        static_cast<std::size_t>(picture.kind));
    for (const std::string& column : {picture.x.feature, picture.y.feature}) {
      if (!column.empty()) name += ' ' + column;
    }
    names.push_back(name);
  }
  return names;
}

TEST(Pictures, LeadWithWhatTheRuleCallsFor) {
  const auto with_rule = [](RowFilter rule) { return pictures_of({0, {{0, 1}}, std::move(rule)}); };
  EXPECT_THAT(with_rule({{from(0, 5)}}), ElementsAre("distributions a", "scatter a b"));
  EXPECT_THAT(with_rule({{from(0, 5), from(1, 5)}}), ElementsAre("scatter a b"));
  EXPECT_THAT(with_rule({{from(0, 5)}, {from(2, 5)}}), ElementsAre("scatter a c", "scatter a b"));
  EXPECT_THAT(with_rule({{one_of(site, {"north"})}}), ElementsAre("bars site", "scatter a b"));
  EXPECT_THAT(with_rule({{one_of(level, {"3"})}}), ElementsAre("bars level", "scatter a b"));
  EXPECT_THAT(with_rule({{{0, Predicate::Test::missing}}}), ElementsAre("bars a", "scatter a b"));
  EXPECT_THAT(with_rule({{one_of(site, {"north"}), from(2, 5)}}),
              ElementsAre("distributions c", "scatter a b"));
  EXPECT_THAT(with_rule({{from(0, 1), law(from(3, 5), Term::product, 2)}}),
              ElementsAre("scatter c d", "scatter a b"));
}

TEST(Pictures, ShowMoreColumnsThanTheRuleNeeds) {
  EXPECT_THAT(pictures_of({0, {}, {{from(2, 5)}}, {2, 0}}), ElementsAre("scatter a c"));
  EXPECT_THAT(pictures_of({0, {}, {{from(2, 5)}}, {2, 0, site}}),
              ElementsAre("profile", "distributions c"));
  EXPECT_THAT(pictures_of({0, {}, {{from(2, 5), from(3, 5)}}, {2, 3, 0}}),
              ElementsAre("scatter c d", "profile"));
}

TEST(Pictures, FollowTheColumnsWhereThereIsNoRuleAndThePlotsWhereNothingIsClear) {
  EXPECT_THAT(pictures_of({.columns = {3, 1}}), ElementsAre("scatter b d"));
  EXPECT_THAT(pictures_of({.plots = {{0, 1}}, .columns = {2}, .clear = false}),
              ElementsAre("scatter a b"));
  const Picture block =
      to_pictures(with_group({0, {}, {}, {0, 1, 2}, {3, Change::combination}})).at(0);
  ASSERT_EQ(block.lines.size(), 3);
  EXPECT_EQ(block.lines[2].members.size(), 30);
}

TEST(Pictures, CountBarsAmongTheRowsThatPassTheOtherConditions) {
  const Picture picture = to_pictures(category_explanation()).at(0);
  EXPECT_EQ(picture.scope,
            "Only rows where shift is night: 20 of the group's 20, and 100 of 300 ordinary rows.");
  const auto bar = [](const char* label, double members, double ordinary, bool in_rule) {
    return testing::FieldsAre(label, DoubleEq(members), DoubleEq(ordinary), testing::_, testing::_,
                              in_rule);
  };
  EXPECT_THAT(picture.bars, ElementsAre(bar("north", 1, 0.1, true), bar("south", 0, 0.8, false),
                                        bar("(missing)", 0, 0.1, false)));
}

TEST(Pictures, GatherACategorysRareValuesInOneBar) {
  HandMade made({}, {"port"});
  int count = 0;
  made.add_ordinary(200, [&] { return HandRow{{}, {std::to_string(++count % 50)}}; });
  made.add_group({5, {}, {{one_of(0, {"9"})}}}, [] { return HandRow{{}, {"9"}}; });
  const std::vector<Picture::Bar> bars = to_pictures(made.explain()).at(0).bars;
  EXPECT_EQ(bars.front().label, "9");
  EXPECT_EQ(bars.back().label, "(42 other values)");
  EXPECT_DOUBLE_EQ(bars.back().ordinary, 0.84);
}

TEST(Pictures, KeepRowsAtTheLimitOnItsOwnSide) {
  for (const bool lower : {true, false}) {
    for (const int values : {6, 300}) {  // With jitter, and without.
      HandMade made({"a"});
      const double sign = lower ? 1 : -1, limit = sign * values;
      int count = 0;
      made.add_ordinary(900, [&] { return HandRow{{sign * (++count % values)}}; });
      made.add_group({8, {}, {{lower ? from(0, limit) : up_to(0, limit)}}},
                     [&] { return HandRow{{limit}}; });
      const Picture picture = to_pictures(made.explain()).at(0);
      const double line = picture.rule.limits.at(0).line.at(0)[0];
      double members = 0, ordinary = 0;
      for (const Picture::Bin& bin : picture.bins) {
        if (sign * ((bin.from + bin.to) / 2 - line) > 0) members += bin.members;
        if (sign * ((bin.from + bin.to) / 2 - line) < 0) ordinary += bin.ordinary;
      }
      EXPECT_NEAR(members, 1, 1e-9) << limit;
      EXPECT_NEAR(ordinary, 1, 1e-9) << limit;
    }
  }
}

bool is_shaded(const Picture& picture, double x, double y) {
  return std::ranges::any_of(picture.rule.areas, [&](const Picture::Outline& area) {
    bool inside = false;
    for (std::size_t k = 0; k < area.size(); ++k) {
      const Picture::Point a = area[k], b = area[(k + 1) % area.size()];
      if ((a[0] <= x) != (b[0] <= x) && y < std::lerp(a[1], b[1], (x - a[0]) / (b[0] - a[0])))
        inside = !inside;
    }
    return inside;
  });
}

/// Of the ordinary rows that a scatter plot draws.
struct Shading {
  int right = 0, wrong = 0, missed = 0;
};

std::vector<Shading> shading_of(const RowFilter& rule) {
  const Explanation made = with_group({0, {{0, 1}, {0, 2}, {0, level}}, rule});
  const ColumnCopies cells(made.ordinary_values, made.ordinary_categories, columns_in(rule));
  const std::vector<std::uint8_t> matches = match_rows(rule, cells.views());
  std::vector<Shading> plots;
  for (const Picture& picture : to_pictures(made)) {
    if (picture.kind != Kind::scatter) continue;
    Shading& counts = plots.emplace_back();
    for (std::size_t row = 0; row < matches.size(); ++row) {
      const double x = picture.x.position(picture.x.ordinary[row]);
      if (std::isnan(x)) continue;
      if (is_shaded(picture, x, picture.y.position(picture.y.ordinary[row]))) {
        ++(matches[row] != 0 ? counts.right : counts.wrong);
      } else {
        counts.missed += matches[row];
      }
    }
  }
  return plots;
}

TEST(RuleRegion, HoldsTheMatchingRowsInItsOwnPictureAndNoOthersInAny) {
  const Predicate north = one_of(site, {"north"});
  const Predicate not_two = {.column = level, .test = Predicate::Test::not_in, .values = {"2"}};
  const std::vector<RowFilter> rules = {
      {{from(0, 2), up_to(0, 6), up_to(1, 3)}},
      {{from(0, 5)}, {up_to(1, -5)}},
      {{law(from(1, 2), Term::trend, 0, 0.5)}},
      {{law(up_to(0, 2), Term::trend, 1, -3)}},
      {{law(from(0, 12), Term::product, 1)}},
      {{law(up_to(1, 12), Term::product, 0)}},
      {{law(from(0, 2), Term::ratio, 1)}},
      {{law(up_to(0, 2), Term::ratio, 1)}},
      {{law(up_to(1, -0.5), Term::ratio, 0)}},
      {{law(from(0, 10), Term::product, 1), law(up_to(0, 30), Term::product, 1), from(0, 0)}},
      {{from(2, 0), law(from(0, 12), Term::product, 1), north}},
      {{from(0, 0), from(level, 2.5)}},
      {{from(0, 0), from(level, 2.01)}},
      {{from(0, 0), up_to(level, 2)}},
      {{law(from(0, 12), Term::product, level)}},
      {{law(from(0, 2), Term::ratio, level), not_two}}};
  for (const RowFilter& rule : rules) {
    SCOPED_TRACE(&rule - rules.data());
    const std::vector<Shading> plots = shading_of(rule);
    EXPECT_GT(plots.at(0).right, 50);
    EXPECT_LE(plots[0].missed, 2);  // A curve is drawn in straight pieces.
    EXPECT_THAT(plots, testing::Each(Field(&Shading::wrong, testing::Le(2))));
  }
}

TEST(RuleRegion, ShadesCodesAndNeverAMissingValueOrACategory) {
  const Shading codes = shading_of({{one_of(level, {"1", "3"})}}).at(2);
  EXPECT_GT(codes.right, 500);
  EXPECT_EQ(codes.wrong + codes.missed, 0);
  for (const Predicate& test : {one_of(site, {"north"}), Predicate{0, Predicate::Test::missing}}) {
    for (const Shading& plot : shading_of({{test, from(1, 0)}}))
      EXPECT_EQ(plot.right + plot.wrong, 0);
  }
}

TEST(RuleRegion, DrawsEachCategorysCurveAndShadesWhatHoldsForAll) {
  const auto product = [](double limit) { return law(from(0, limit), Term::product, 1); };
  const RowFilter rule = {{product(10), one_of(site, {"north"})}, {product(40)}};
  const Explanation made = with_group({0, {{0, 1}}, rule});
  const Picture picture = to_pictures(made).at(0);
  EXPECT_THAT(picture.scope, IsEmpty());
  EXPECT_THAT(picture.rule.limits,
              ElementsAre(Field(&Picture::Limit::label, "≥ 10 if site is north"),
                          Field(&Picture::Limit::label, "product ≥ 40")));
  for (const auto& [x, y] : picture.rule.limits.at(0).line)
    EXPECT_NEAR(picture.x.value_at(x) * picture.y.value_at(y), 10, 1.5);

  const Scatter scatter = to_scatters(made).at(0);
  const auto holds_at = [&](double value) {
    const auto step = [&](const ScatterAxis& axis) {
      return static_cast<std::size_t>(axis.position(value) *
                                      static_cast<double>(scatter.rule.rows()));
    };
    return scatter.rule(step(scatter.y), step(scatter.x));
  };
  EXPECT_THAT((std::array{holds_at(-8), holds_at(0), holds_at(5), holds_at(8)}),
              ElementsAre(1, 0, 0, 1));
}

TEST(Pictures, NeedNoOrdinaryRows) {
  HandMade made({"a", "b"}, {"site"});
  made.add_group({2, {{0, 1}}, {{from(0, 1)}}, {0, 1, 2}}, [] { return HandRow{{1, NAN}, {""}}; });
  const Explanation explanation = made.explain();
  EXPECT_THAT(to_pictures(explanation).at(1).bins, ElementsAre(Field(&Picture::Bin::members, 1)));
  for (const NamedFile& file : to_svg(explanation))
    EXPECT_THAT(file.bytes, testing::Not(testing::ContainsRegex("nan|-2147")));
}

}  // namespace
}  // namespace lpexplain::test
