#include <gmock/gmock.h>

#include <cmath>

#include "stages/rules/staged.hpp"

namespace lpexplain::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// A row whose speed and flow are ordinary.
Cells on_trend(Stage& stage, double a, double b) {
  const double speed = stage.uniform(0, 10);
  return {a, b, speed, 2 * speed + 0.2 * stage.normal()};
}

/// Two independent columns, and two that rise together.
Stage four_columns() {
  Stage stage({"a", "b", "speed", "flow"});
  stage.add_ordinary(3000, [&] {
    const double a = stage.normal();
    return on_trend(stage, a, stage.normal());
  });
  return stage;
}

/// The reason for 40 rows whose `a` and `b` come from `make_pair`.
Cause reason_in_a_and_b(const auto& make_pair, std::optional<bool> clear = true) {
  Stage stage = four_columns();
  const auto make_row = [&] {
    const auto [a, b] = make_pair(stage);
    return on_trend(stage, a, b);
  };
  stage.add_group(40, {0, 1}, make_row, clear);
  return stage.explain().groups[0].reason;
}

TEST(GroupReason, NamesOneColumnAloneWithARoundLimit) {
  const Cause reason =
      reason_in_a_and_b([](Stage& stage) { return std::pair(stage.normal(), -7.1234); });
  EXPECT_EQ(reason.kind, ReasonKind::one_column);
  EXPECT_EQ(reason.text,
            "b alone is low: b ≤ -5 in 40 of 40 rows, and in 0 of 3,000 ordinary rows");
  EXPECT_EQ(reason.rule.value_or(Rule()).pandas, R"(df[df["b"] <= -5])");
}

TEST(GroupReason, NamesBothColumnsWhereOneIsEnoughForTheRule) {
  const Cause reason = reason_in_a_and_b([](Stage&) { return std::pair(6.55, -8.0); });
  EXPECT_EQ(reason.kind, ReasonKind::both_columns);
  EXPECT_THAT(reason.text, StartsWith("b is low (a differs too): b ≤ -6 "));
  EXPECT_THAT(reason.changes, testing::ElementsAre(Change::low, Change::high));
}

TEST(GroupReason, NamesBothColumnsWhereTheRuleNeedsBoth) {
  Stage stage({"a", "b"});
  stage.add_ordinary(3000, [&] {
    const double side = stage.normal();
    return Cells{(side > 1 ? 9 : 0) + stage.normal(), (side < -1 ? -9 : 0) + stage.normal()};
  });
  stage.add_group(40, {0, 1}, [&] { return Cells{9 + stage.normal(), -9 + stage.normal()}; });
  const Cause reason = stage.explain().groups[0].reason;
  EXPECT_THAT(reason.columns, testing::UnorderedElementsAre(0, 1));
  EXPECT_THAT(reason.text, HasSubstr("in 40 of 40 rows, and in 0 of"));
}

TEST(GroupReason, SplitsAGroupThatLiesOnBothSides) {
  const Cause reason = reason_in_a_and_b(
      [](Stage& stage) { return std::pair(stage.normal() > 0 ? 7.0 : -7.0, stage.normal()); });
  EXPECT_THAT(reason.text,
              StartsWith("a alone is too low or too high: a ≤ -5 or a ≥ 5 in 40 of 40"));
}

TEST(GroupReason, SplitsAGroupThatIsOddInEitherColumn) {
  const Cause reason = reason_in_a_and_b([](Stage& stage) {
    const double usual = stage.normal();
    return stage.normal() > 0 ? std::pair(7.0, usual) : std::pair(usual, 8.0);
  });
  EXPECT_THAT(
      reason.text,
      StartsWith("b is high or a is high (either column alone): b ≥ 6 or a ≥ 5 in 40 of 40"));
}

TEST(GroupReason, TellsACombinationInOneCorner) {
  Stage stage = four_columns();
  stage.add_group(40, {2, 3}, [&] {
    return Cells{stage.normal(), stage.normal(), stage.uniform(7, 8), stage.uniform(4, 6)};
  });
  const Cause reason = stage.explain().groups[0].reason;
  EXPECT_EQ(reason.kind, ReasonKind::combination);
  EXPECT_THAT(reason.text, HasSubstr("(each value is ordinary, the combination is not)"));
  EXPECT_THAT(reason.text, HasSubstr("in 40 of 40 rows, and in 0 of 3,000 ordinary rows"));
}

TEST(GroupReason, TellsACombinationAllAlongATrend) {
  Stage stage = four_columns();
  stage.add_group(40, {2, 3}, [&] {
    const double speed = stage.uniform(2, 9.5);
    return Cells{stage.normal(), stage.normal(), speed, 2 * speed - 3};
  });
  const Cause reason = stage.explain().groups[0].reason;
  EXPECT_EQ(reason.kind, ReasonKind::combination);
  EXPECT_THAT(
      reason.text,
      StartsWith(
          "flow is low for its speed (each value is ordinary, the combination is not): flow − 2"));
  EXPECT_THAT(reason.text, HasSubstr("in 40 of 40 rows, and in 0 of 3,000 ordinary rows"));
}

TEST(GroupReason, DescribesTheCoreOfAGroupWithAWideFringe) {
  int made = 0;
  const Cause reason = reason_in_a_and_b(
      [&](Stage& stage) { return std::pair(++made <= 32 ? 7 : stage.normal(), stage.normal()); });
  EXPECT_THAT(reason.text, HasSubstr("a ≥ 5 in 32 of 40 rows, and in 0 of"));
}

TEST(GroupReason, HasNoThresholdThatShutsNothingOut) {
  int made = 0;
  const Cause reason = reason_in_a_and_b(
      [&](Stage&) { return ++made <= 29 ? std::pair(-200.0, -200.0) : std::pair(7.0, 0.0); });
  EXPECT_THAT(reason.text, HasSubstr(": a ≤ -100 or a ≥ 5 in 40 of 40 rows"));
}

TEST(GroupReason, GivesNoRuleThatAFewRowsCouldMeetByChance) {
  Stage stage = four_columns();
  stage.add_group(1, {0, 1}, [] { return Cells{2, 0, 5, 10}; });
  const Explanation explanation = stage.explain();
  EXPECT_FALSE(explanation.groups[0].reason.rule);
  EXPECT_EQ(explanation.headline, "");
}

TEST(GroupReason, InventsNoRuleWhereNoneHolds) {
  const auto scattered = [](Stage& stage) { return std::pair(stage.normal(), stage.normal()); };
  EXPECT_FALSE(reason_in_a_and_b(scattered).rule);
}

TEST(GroupReason, GivesRulesToClearGroupsOnly) {
  const auto far_out = [](Stage&) { return std::pair(9.0, 9.0); };
  const Cause unclear = reason_in_a_and_b(far_out, false);
  EXPECT_THAT(unclear.text, StartsWith("nothing stands out"));
  EXPECT_FALSE(unclear.rule);
  const Cause unjudged = reason_in_a_and_b(far_out, std::nullopt);
  EXPECT_EQ(unjudged.text, "too few ordinary rows to judge");
  EXPECT_FALSE(unjudged.rule);
}

TEST(GroupReason, GivesRowsWithMissingValuesAClauseOfTheirOwn) {
  int made = 0;
  const Cause reason = reason_in_a_and_b(
      [&](Stage& stage) { return std::pair(++made <= 10 ? NAN : 7.0, stage.normal()); });
  EXPECT_THAT(reason.text, HasSubstr("a ≥ 5 or a is missing in 40 of 40 rows"));
}

TEST(GroupReason, KeepsTheDigitsOfAColumnWithALargeOffset) {
  Stage stage({"stamp", "b"});
  stage.add_ordinary(500, [&] { return Cells{1.7e9 + stage.uniform(0, 1), stage.normal()}; });
  stage.add_group(5, {0, 1}, [&] { return Cells{1.7e9 + 1.512345, stage.normal()}; });
  EXPECT_THAT(stage.explain().groups[0].reason.text,
              HasSubstr("stamp ≥ 1700000001.3 in 5 of 5 rows, and in 0 of"));
}

TEST(GroupReason, SurvivesTheLargestValues) {
  Stage stage({"a", "b"});
  stage.add_ordinary(500, [&] {
    return Cells{1e308 * stage.uniform(-1, 1), 1e308 * stage.uniform(-1, 1)};
  });
  stage.add_group(5, {0, 1}, [&] { return Cells{-1.79e308, 1e308 * stage.uniform(-1, 1)}; });
  EXPECT_THAT(stage.explain().groups[0].reason.text, HasSubstr("a ≤ -1e+308 in 5 of 5 rows"));
}

TEST(Headline, IsOneThresholdThatSpansTheGroups) {
  Stage stage = four_columns();
  stage.add_group(30, {0, 1}, [&] { return on_trend(stage, 7, stage.normal()); });
  stage.add_group(20, {0, 2}, [&] { return Cells{9, 0, 30, 60}; });
  EXPECT_EQ(
      stage.explain().headline,
      "One rule covers all the outliers: a ≥ 5 in 50 of 50 outliers, and in 0 of 3,000 ordinary "
      "rows");

  stage.add_group(20, {1, 2}, [&] { return on_trend(stage, stage.normal(), 9); });
  EXPECT_EQ(stage.explain().headline, "");
}

}  // namespace
}  // namespace lpexplain::test
