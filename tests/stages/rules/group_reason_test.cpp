#include <gmock/gmock.h>

#include <cmath>

#include "stages/rules/staged.hpp"

namespace lpexplain::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// Two independent columns, and two that rise together.
Stage four_columns() {
  Stage stage({"a", "b", "speed", "flow"});
  stage.add_ordinary(3000, [&] {
    const double speed = stage.uniform(0, 10);
    return Cells{stage.normal(), stage.normal(), speed, 2 * speed + 0.2 * stage.normal()};
  });
  return stage;
}

/// The reason for 40 rows whose `a` and `b` come from `make_pair`.
Cause reason_in_a_and_b(const auto& make_pair, std::optional<bool> clear = true) {
  Stage stage = four_columns();
  const auto make_row = [&] {
    const auto [a, b] = make_pair(stage);
    return Cells{a, b, 5, 10};
  };
  stage.add_group(40, {0, 1}, make_row, clear);
  return stage.explain().groups[0].reason;
}

TEST(GroupReason, NamesOneColumnAloneWithARoundLimit) {
  const Cause reason =
      reason_in_a_and_b([](Stage& stage) { return std::pair(stage.normal(), -7.1234); });
  EXPECT_EQ(reason.kind, ReasonKind::one_column);
  EXPECT_EQ(reason.text, "b alone is low: b ≤ -7.1 in 40 of 40 rows, against 0% of ordinary rows");
  EXPECT_EQ(reason.rule.value_or(Rule()).pandas, R"(df[df["b"] <= -7.1])");
}

TEST(GroupReason, NamesBothColumns) {
  const Cause reason = reason_in_a_and_b([](Stage&) { return std::pair(6.55, -8.0); });
  EXPECT_EQ(reason.kind, ReasonKind::both_columns);
  EXPECT_THAT(reason.text,
              StartsWith("a is high and b is low (both columns): a ≥ 6.5 and b ≤ -8 "));
  EXPECT_EQ(reason.rule.value_or(Rule()).pandas, R"(df[(df["a"] >= 6.5) & (df["b"] <= -8)])");
}

TEST(GroupReason, SplitsAGroupThatLiesOnBothSides) {
  const Cause reason = reason_in_a_and_b(
      [](Stage& stage) { return std::pair(stage.normal() > 0 ? 7.0 : -7.0, stage.normal()); });
  EXPECT_THAT(reason.text,
              StartsWith("a alone is too low or too high: a ≤ -7 or a ≥ 7 in 40 of 40"));
}

TEST(GroupReason, SplitsAGroupThatIsOddInEitherColumn) {
  const Cause reason = reason_in_a_and_b([](Stage& stage) {
    const double usual = stage.normal();
    return stage.normal() > 0 ? std::pair(7.0, usual) : std::pair(usual, 8.0);
  });
  EXPECT_THAT(
      reason.text,
      StartsWith("a is high or b is high (either column alone): a ≥ 7 or b ≥ 8 in 40 of 40"));
}

TEST(GroupReason, TellsACombinationInOneCorner) {
  Stage stage = four_columns();
  stage.add_group(40, {2, 3}, [&] {
    return Cells{0, 0, stage.uniform(7, 8), stage.uniform(4, 6)};
  });
  const Cause reason = stage.explain().groups[0].reason;
  EXPECT_EQ(reason.kind, ReasonKind::combination);
  EXPECT_THAT(reason.text, HasSubstr("(each value is ordinary, the combination is not)"));
  EXPECT_THAT(reason.text, HasSubstr("in 40 of 40 rows, against 0% of ordinary rows"));
}

TEST(GroupReason, TellsACombinationAllAlongATrend) {
  Stage stage = four_columns();
  stage.add_group(40, {2, 3}, [&] {
    const double speed = stage.uniform(2, 9.5);
    return Cells{0, 0, speed, 2 * speed - 3};
  });
  const Cause reason = stage.explain().groups[0].reason;
  EXPECT_EQ(reason.kind, ReasonKind::combination);
  EXPECT_THAT(
      reason.text,
      StartsWith(
          "flow is low for its speed (each value is ordinary, the combination is not): flow − 2"));
  EXPECT_THAT(reason.text, HasSubstr("in 40 of 40 rows, against 0% of ordinary rows"));
}

TEST(GroupReason, DescribesTheCoreOfAGroupWithAWideFringe) {
  int made = 0;
  const Cause reason = reason_in_a_and_b(
      [&](Stage& stage) { return std::pair(++made <= 32 ? 7 : stage.normal(), stage.normal()); });
  EXPECT_THAT(reason.text, HasSubstr("a ≥ 7 in 32 of 40 rows, against 0%"));
}

TEST(GroupReason, HasNoThresholdThatShutsNothingOut) {
  int made = 0;
  const Cause reason = reason_in_a_and_b(
      [&](Stage&) { return ++made <= 29 ? std::pair(-200.0, -200.0) : std::pair(7.0, 0.0); });
  EXPECT_THAT(reason.text, HasSubstr("(a ≤ -200 and b ≤ -200) or a ≥ 7 in 40 of 40 rows"));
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

TEST(GroupReason, CountsRowsWithMissingValuesAsNotMatching) {
  int made = 0;
  const Cause reason = reason_in_a_and_b(
      [&](Stage& stage) { return std::pair(++made <= 10 ? NAN : 7.0, stage.normal()); });
  EXPECT_THAT(reason.text, HasSubstr("a ≥ 7 in 30 of 40 rows"));
}

TEST(GroupReason, KeepsTheDigitsOfAColumnWithALargeOffset) {
  Stage stage({"stamp", "b"});
  stage.add_ordinary(500, [&] { return Cells{1.7e9 + stage.uniform(0, 1), stage.normal()}; });
  stage.add_group(5, {0, 1}, [&] { return Cells{1.7e9 + 1.512345, stage.normal()}; });
  EXPECT_THAT(stage.explain().groups[0].reason.text,
              HasSubstr("stamp ≥ 1700000001.5 in 5 of 5 rows, against 0%"));
}

TEST(GroupReason, SurvivesTheLargestValues) {
  Stage stage({"a", "b"});
  stage.add_ordinary(500, [&] {
    return Cells{1e308 * stage.uniform(-1, 1), 1e308 * stage.uniform(-1, 1)};
  });
  stage.add_group(5, {0, 1}, [&] { return Cells{-1.79e308, 1e308 * stage.uniform(-1, 1)}; });
  EXPECT_THAT(stage.explain().groups[0].reason.text, HasSubstr("a ≤ -1.79e+308 in 5 of 5 rows"));
}

TEST(Headline, IsOneThresholdThatSpansTheGroups) {
  Stage stage = four_columns();
  stage.add_group(30, {0, 1}, [&] { return Cells{7, stage.normal(), 5, 10}; });
  stage.add_group(20, {0, 2}, [&] { return Cells{9, 0, 30, 60}; });
  EXPECT_EQ(stage.explain().headline,
            "One rule covers all the outliers: a ≥ 7 in 50 of 50 outliers, against 0% of ordinary "
            "rows");

  stage.add_group(20, {1, 2}, [&] { return Cells{stage.normal(), 9, 5, 10}; });
  EXPECT_EQ(stage.explain().headline, "");
}

}  // namespace
}  // namespace lpexplain::test
