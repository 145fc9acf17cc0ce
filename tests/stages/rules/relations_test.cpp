// Rows that break what the ordinary rows keep to, with no value that is odd in itself.

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "data/mixed_table.hpp"
#include "lpexplain/assign.hpp"
#include "lpexplain/detect.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/saved.hpp"
#include "lpexplain/scatter.hpp"
#include "support/draws.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr std::size_t orders = 3000, of_a_fault = 60;

/// Of the first rows, so many each have a wrong net, a wrong gross, and two countries.
MixedTable order_table() {
  Draws draws;
  std::vector<double> count, price, gross, rebate, net;
  MixedTable::Words billed, shipped;
  const auto cents = [](double value) { return std::round(100 * value) / 100; };
  for (std::size_t row = 0; row < orders; ++row) {
    const std::size_t fault = row / of_a_fault;
    count.push_back(std::ceil(draws.uniform(0, 20)));
    price.push_back(cents(draws.uniform(20, 90)));
    gross.push_back(cents(count.back() * price.back() * (fault == 1 ? 1.2 : 1)));
    rebate.push_back(row % 2 == 0 ? 0 : cents(draws.uniform(0, 20)));
    net.push_back(cents(gross.back() - rebate.back() + (fault != 0 ? 0 : row % 3 == 0 ? 2 : -2)));
    const int country = static_cast<int>(draws.uniform(0, 12));
    billed.emplace_back("c" + std::to_string(country));
    shipped.emplace_back("c" +
                         std::to_string(fault == 2 ? (country + 1 + row % 11) % 12 : country));
    if (fault > 2 && row % 20 == 0) shipped.back().reset();
    if (fault > 2 && row % 20 == 1) rebate.back() = NAN;
  }
  return {{{"count", count}, {"price", price}, {"gross", gross}, {"rebate", rebate}, {"net", net}},
          {{"billed", billed}, {"shipped", shipped}}};
}

class Relations : public testing::Test {
 protected:
  [[nodiscard]] std::size_t group_of(std::size_t fault) const {
    return explanation_.outliers.at(fault * of_a_fault).group;
  }

  [[nodiscard]] Picture picture_of(std::size_t fault) const {
    return *std::ranges::find(pictures_, group_of(fault), &Picture::group);
  }

  MixedTable table_ = order_table();
  Explanation explanation_ = explain(table_, {count_to<RowNumber>(3 * of_a_fault)});
  std::vector<Picture> pictures_ = to_pictures(explanation_);
};

TEST_F(Relations, EachThatIsBrokenIsAGroupWithAnExactRule) {
  std::vector<std::string> rules;
  for (const Group& group : explanation_.groups) {
    const Rule rule = group.reason.rule.value_or(Rule());
    EXPECT_EQ(rule.matches, of_a_fault) << group.reason.text;
    EXPECT_EQ(rule.ordinary_matches, 0) << group.reason.text;
    rules.push_back(rule.text);
  }
  EXPECT_THAT(rules,
              UnorderedElementsAre("gross − rebate − net ≥ 1 or gross − rebate − net ≤ -1",
                                   "gross / (count × price) ≥ 1.1", "shipped differs from billed"));
}

TEST_F(Relations, ARowsReasonGivesAllOfItsValues) {
  EXPECT_THAT(explanation_.outliers[0].reason.text, HasSubstr("net is -2 (gross "));
  EXPECT_THAT(explanation_.outliers[0].reason.columns, ElementsAre(2, 3, 4));
  EXPECT_THAT(explanation_.outliers[2 * of_a_fault].reason.text, HasSubstr(", but billed is c"));
}

TEST_F(Relations, ASumIsDrawnAlongItsTermWithoutTheNoiseOfRounding) {
  const Picture picture = picture_of(0);
  EXPECT_EQ(picture.kind, Picture::Kind::distributions);
  EXPECT_EQ(picture.x.feature, "gross − rebate − net");
  EXPECT_TRUE(picture.x.linear);
  EXPECT_EQ(picture.rule.limits.size(), 2);
  for (const Picture::Bin& bin : picture.bins) EXPECT_EQ(bin.members > 0, bin.ordinary == 0);
}

TEST_F(Relations, TwoCategoriesAreDrawnByWhetherTheyDiffer) {
  const Picture::Bar bar = picture_of(2).bars.at(0);
  EXPECT_EQ(bar.label, "differ");
  EXPECT_TRUE(bar.in_rule);
  EXPECT_EQ(bar.members, 1);
  EXPECT_EQ(bar.ordinary, 0);
}

TEST_F(Relations, TheirRulesOutliveSaving) {
  EXPECT_EQ(to_json(load_explanation(save_explanation(explanation_)).explanation),
            to_json(explanation_));
  const ExplanationModel model = ExplanationModel::from_json(make_model(explanation_).to_json());
  const std::vector<Assignment> rows = assign(model, table_);
  for (std::size_t row = 0; row < 3 * of_a_fault; ++row) {
    ASSERT_EQ(rows[row].status, RowStatus::known) << row;
    EXPECT_EQ(rows[row].group, group_of(row / of_a_fault)) << row;
  }
  EXPECT_EQ(std::ranges::count(rows, RowStatus::known, &Assignment::status), 3 * of_a_fault);
}

TEST_F(Relations, BrokenTotalsAreFoundWithoutLabels) {
  const auto& numbers = table_.numbers();
  std::vector<std::pair<std::string, std::vector<double>>> columns;
  columns.reserve(numbers.size());
  for (std::size_t k = 0; k < numbers.size(); ++k)
    columns.emplace_back(table_.info().features[k], numbers[k]);
  const Outliers found = detect(MixedTable(columns, {})).outliers;
  EXPECT_EQ(found.rows, count_to<RowNumber>(2 * of_a_fault));
  const Flag first = *std::ranges::find(found.flags, 0, &Flag::row);
  EXPECT_THAT(first.reason.text,
              testing::StartsWith("gross − rebate − net is -2 (usually 0): gross "));
  EXPECT_TRUE(first.likely_error);
}

TEST_F(Relations, TheJsonHasNoKeyThatMeansTwoColumns) {
  std::string json = to_json(explanation_);
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_THAT(json, HasSubstr(R"({"add":["gross"],"subtract":["rebate","net"],"at_least":1)"));
  EXPECT_THAT(json,
              HasSubstr(R"({"multiply":["gross"],"divide":["count","price"],"at_least":1.1)"));
  EXPECT_THAT(json, HasSubstr(R"({"differ":["shipped","billed"]})"));
}

}  // namespace
}  // namespace lpexplain::test
