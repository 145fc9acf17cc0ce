// Tables whose outliers follow a known law, which `explain` must restate.

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "data/mixed_table.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/scatter.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// Numbers that are uniform from 0 to 100, and one of six sites.
struct PlantedRow {
  double a, b, c, d, e;
  std::string site;
  double chance;  ///< From 0 to 1. It is not in the table.
};

class Planted : public testing::Test {
 protected:
  static constexpr ColumnNumber a = 0, b = 1, c = 2, d = 3, site = 5;

  /// `law` says whether a row is an outlier, and may change it.
  static Explanation explain_law(const std::function<bool(PlantedRow&)>& law,
                                 const Options& options = {}, std::uint64_t seed = 1) {
    const std::array sites{"east", "north", "port", "south", "west", "yard"};
    RandomStream random(seed, Purpose::generated_table, 0);
    const auto number = [&] { return 100.0 * random.unit(); };
    std::vector<std::pair<std::string, std::vector<double>>> numbers{
        {"a", {}}, {"b", {}}, {"c", {}}, {"d", {}}, {"e", {}}};
    MixedTable::Words words;
    Outliers outliers;
    for (RowNumber k = 0; k < 4000; ++k) {
      PlantedRow row{number(), number(), number(), number(), number()};
      row.site = sites.at(static_cast<std::size_t>(number() * 0.06));
      row.chance = random.unit();
      if (law(row)) outliers.rows.push_back(k);
      auto column = numbers.begin();
      for (const double value : {row.a, row.b, row.c, row.d, row.e})
        (column++)->second.push_back(value);
      words.emplace_back(row.site);
    }
    return explain(MixedTable(numbers, {{"site", words}}), outliers, options);
  }

  /// The law must give one clear group, whose rule errs on at most 1 row for each 20 in it.
  static Cause cause_of(const std::function<bool(PlantedRow&)>& law) {
    const Explanation explanation = explain_law(law);
    const Group& group = explanation.groups.at(0);
    SCOPED_TRACE(group.reason.text);
    EXPECT_EQ(explanation.groups.size(), 1);
    EXPECT_EQ(group.clear, true);
    const Rule rule = rule_of(group.reason);
    const auto size = static_cast<std::int64_t>(group.size);
    EXPECT_LE(size - rule.matches + rule.ordinary_matches, size / 20);
    return group.reason;
  }

  static Rule rule_of(const Cause& cause) { return cause.rule.value_or(Rule()); }
};

TEST_F(Planted, AThresholdGetsItsRoundLimit) {
  const Cause cause = cause_of([](const PlantedRow& row) { return row.c >= 95; });
  EXPECT_EQ(rule_of(cause).text, "c ≥ 95");
  EXPECT_THAT(cause.text, testing::StartsWith("c alone is high"));
  EXPECT_THAT(cause.columns, ElementsAre(c));
  EXPECT_THAT(cause.changes, ElementsAre(Change::high));
}

TEST_F(Planted, AProductIsStatedAsOne) {
  const Cause cause = cause_of([](const PlantedRow& row) { return row.b * row.d >= 6000; });
  EXPECT_EQ(rule_of(cause).text, "b × d ≥ 6000");
}

TEST_F(Planted, ASumIsStatedAsOne) {
  const Cause cause = cause_of([](const PlantedRow& row) { return row.b + row.d >= 150; });
  EXPECT_EQ(rule_of(cause).text, "b + d ≥ 150");
}

TEST_F(Planted, ALimitOfAnySlopeIsFitted) {
  const Cause cause = cause_of([](const PlantedRow& row) { return row.b + 3 * row.d >= 330; });
  EXPECT_EQ(rule_of(cause).text, "b + 3 × d ≥ 330");
  EXPECT_THAT(cause.text, testing::Not(testing::HasSubstr("trend")));
}

TEST_F(Planted, ALawOfThreeColumnsOrOfASquareIsStatedAsOne) {
  const auto text_of = [](const auto& law) { return rule_of(cause_of(law)).text; };
  EXPECT_EQ(text_of([](const PlantedRow& row) { return row.a * row.b * row.d >= 5e5; }),
            "a × b × d ≥ 500000");
  EXPECT_EQ(text_of([](const PlantedRow& row) { return row.a - row.b - row.d >= 30; }),
            "a − b − d ≥ 30");
  EXPECT_EQ(text_of([](PlantedRow& row) {
              row.d += 30;
              return row.a / (row.d * row.d) >= 0.04;
            }),
            "a / d² ≥ 0.04");
}

TEST_F(Planted, NumbersThatShouldAgreeGetTheirSideIfTheyHaveOne) {
  const auto text_with = [](double low_side) {
    return rule_of(cause_of([=](PlantedRow& row) {
             row.a = std::floor(row.a);
             row.b = row.a + (row.chance > 0.03 ? 0 : row.e < 50 ? low_side : 2);
             return row.a != row.b;
           }))
        .text;
  };
  EXPECT_EQ(text_with(-2), "b differs from a");
  EXPECT_EQ(text_with(3), "b − a ≥ 1");
}

TEST_F(Planted, ATotalThatIsOffByCentsIsToldAndDrawnWithThem) {
  const Explanation explanation = explain_law([](PlantedRow& row) {
    row.a = std::round(1e7 * row.a) + 0.25;
    row.b = std::round(1e7 * row.b);
    row.c = row.a + row.b + (row.chance < 0.02 ? 0.05 : 0);
    return row.chance < 0.02;
  });
  EXPECT_THAT(explanation.outliers.at(0).reason.text,
              testing::ContainsRegex(R"(is 0\.05 \(c [0-9]+\.3, a [0-9]+\.25,)"));
  const std::vector<Picture> pictures = to_pictures(explanation);
  for (const Picture::Bin& bin : pictures.at(0).bins) EXPECT_EQ(bin.members > 0, bin.ordinary == 0);
}

TEST_F(Planted, ADifferenceFromAFewSetPoints) {
  const Cause cause = cause_of([](PlantedRow& row) {
    row.a = std::array{-18, 4, 15}.at(static_cast<std::size_t>(row.a * 0.03));
    row.b = row.a + row.b / 25;
    return row.b - row.a >= 3.8;
  });
  EXPECT_EQ(rule_of(cause).text, "b − a ≥ 3.8");
}

TEST_F(Planted, ARatioOfAFewDoses) {
  const Cause cause = cause_of([](PlantedRow& row) {
    row.a = 100 * std::ceil(row.a / 20);
    row.b += 30;
    return row.a / row.b >= 7;
  });
  EXPECT_EQ(rule_of(cause).text, "a / b ≥ 7");
}

TEST_F(Planted, OneOfManyCodesIsNamedAndIsNoBand) {
  const Cause cause = cause_of([](PlantedRow& row) {
    row.a = 100 + std::floor(row.a / 2);
    return row.a == 137;
  });
  EXPECT_EQ(rule_of(cause).text, "a is 137");
}

TEST_F(Planted, ACategoryOfVeryManyValuesIsNoSign) {
  const Cause cause = cause_of([](PlantedRow& row) {
    row.site = "lot " + std::to_string(static_cast<int>(row.chance * 900));
    return row.c >= 97;
  });
  EXPECT_THAT(cause.columns, ElementsAre(c));
}

TEST_F(Planted, WhereTwoCausesMeetIsNoThirdUnlessTheyActTogether) {
  const auto clear_groups = [](double alone, double where_both) {
    const Explanation explanation = explain_law([&](const PlantedRow& row) {
      const bool port = row.site == "port", high = row.a >= 80;
      return row.chance < (port && high ? where_both : port || high ? alone : 0.005);
    });
    return std::ranges::count(explanation.groups, true, &Group::clear);
  };
  EXPECT_EQ(clear_groups(0.2, 0.36), 2);
  EXPECT_EQ(clear_groups(0.12, 1), 3);
}

TEST_F(Planted, ARaisedRateInHalfOfTheRowsIsACause) {
  const Explanation explanation = explain_law([](PlantedRow& row) {
    row.site = row.e < 49 ? "east" : "west";
    return row.chance < (row.site == "east" ? 0.13 : 0.048);
  });
  EXPECT_EQ(rule_of(explanation.groups.at(0).reason).text, "site is east");
}

TEST_F(Planted, NoLooseHeadlineStandsAboveAnExactRule) {
  const Explanation explanation = explain_law([](PlantedRow& row) {
    if (row.chance < 0.9) row.site = "east";
    return row.site != "east" && row.a >= 60;
  });
  EXPECT_EQ(explanation.headline, "");
}

TEST_F(Planted, ASetOfCategories) {
  const Explanation explanation =
      explain_law([](const PlantedRow& row) { return row.site == "port" || row.site == "east"; },
                  {.groups = {.count = 1}});
  const Predicate set{.column = site, .test = Predicate::Test::in, .values = {"east", "port"}};
  const Cause& cause = explanation.groups.at(0).reason;
  EXPECT_EQ(rule_of(cause).clauses, RowFilter{{set}}) << cause.text;
}

// The greedy cover takes the loose `c − b ≥ -10 and a ≥ 85`, which matches both causes.
TEST_F(Planted, TwoCausesThatShareAColumnAreTwoGroups) {
  const Explanation explanation = explain_law(
      [](const PlantedRow& row) { return row.a >= 85 && (row.b <= 15 || row.c >= 85); });
  std::vector<std::string> rules;
  rules.reserve(explanation.groups.size());
  for (const Group& group : explanation.groups) rules.push_back(rule_of(group.reason).text);
  EXPECT_THAT(rules, UnorderedElementsAre("a ≥ 85 and b ≤ 15", "a ≥ 85 and c ≥ 85"));
}

TEST_F(Planted, ACategoryTogetherWithALimit) {
  const Cause cause =
      cause_of([](const PlantedRow& row) { return row.site == "port" && row.a <= 20; });
  EXPECT_THAT(cause.columns, UnorderedElementsAre(a, site));
}

TEST_F(Planted, AMissingValue) {
  const Cause cause = cause_of([](PlantedRow& row) {
    if (row.chance < 0.03) row.d = NAN;
    return row.chance < 0.03;
  });
  EXPECT_EQ(rule_of(cause).text, "d is missing");
  EXPECT_THAT(cause.changes, ElementsAre(Change::missing));
}

TEST_F(Planted, ABoxInThreeColumns) {
  const Cause cause =
      cause_of([](const PlantedRow& row) { return row.a >= 70 && row.b <= 30 && row.d >= 60; });
  EXPECT_EQ(rule_of(cause).text, "a ≥ 70 and b ≤ 30 and d ≥ 60");
}

TEST_F(Planted, ALimitThatDiffersByCategory) {
  const Cause cause =
      cause_of([](const PlantedRow& row) { return row.b >= (row.site == "north" ? 80 : 95); });
  EXPECT_THAT(cause.text, testing::HasSubstr("a limit that differs by site"));
  EXPECT_THAT(columns_in(rule_of(cause).clauses), ElementsAre(b, site));
}

TEST_F(Planted, EveryColumnThatDiffersIsRankedAndNoneIsAlone) {
  const Cause cause = cause_of([](PlantedRow& row) {
    if (row.chance >= 0.03) return false;
    row.d += 500;
    row.a -= 90;
    row.c += 70;
    return true;
  });
  EXPECT_THAT(cause.columns, ElementsAre(d, a, c));
  EXPECT_THAT(cause.changes, ElementsAre(Change::high, Change::low, Change::high));
  EXPECT_THAT(cause.text, testing::Not(testing::HasSubstr("alone")));
}

TEST_F(Planted, RowsPickedAtRandomGetNoRule) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Explanation explanation =
        explain_law([](const PlantedRow& row) { return row.chance < 0.03; }, {}, seed);
    EXPECT_EQ(explanation.headline, "");
    for (const Group& group : explanation.groups) {
      EXPECT_EQ(group.clear, false) << group.reason.text;
      EXPECT_FALSE(group.reason.rule) << group.reason.text;
    }
  }
}

}  // namespace
}  // namespace lpexplain::test
