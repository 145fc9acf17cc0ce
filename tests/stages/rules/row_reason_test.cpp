#include <gmock/gmock.h>

#include <cmath>

#include "stages/rules/staged.hpp"

namespace lpexplain::test {
namespace {

/// `a` counts from 0 to 1000, `twice` is twice that, `b` is `a` shuffled, and `empty` is missing.
class RowReasonTest : public testing::Test {
 protected:
  RowReasonTest() {
    for (std::size_t row = 0; row < ordinary_.rows(); ++row) {
      const auto a = static_cast<double>(row * 389 % 1001);
      std::ranges::copy(Cells{a, 2 * a, static_cast<double>(row * 577 % 1001), NAN},
                        ordinary_.row(row).begin());
    }
  }

  Cause describe(const Cells& values, FeaturePair pair, std::optional<bool> clear = true) {
    return RowDescriber(ordinary_, names_).describe(values, pair.first, pair.second, clear);
  }

  Matrix<double> ordinary_{1001, 4};
  std::vector<std::string> names_ = {"a", "twice", "b", "empty"};
};

TEST_F(RowReasonTest, OneColumnAlone) {
  const Cause reason = describe({500, 0, 2345.678, 0}, {0, 2});
  EXPECT_EQ(reason.kind, ReasonKind::one_column);
  EXPECT_EQ(reason.text, "one column alone: b is 2346, above the usual 10 to 990");
}

TEST_F(RowReasonTest, BothColumns) {
  const Cause reason = describe({-5, 0, 1e71, 0}, {0, 2});
  EXPECT_EQ(reason.kind, ReasonKind::both_columns);
  EXPECT_EQ(
      reason.text,
      "both columns: a is -5, below the usual 10 to 990; b is 1e+71, above the usual 10 to 990");
}

TEST_F(RowReasonTest, CombinationSaysWhatIsUsualThere) {
  const Cause reason = describe({200, 1500, 0, 0}, {0, 1});
  EXPECT_EQ(reason.kind, ReasonKind::combination);
  EXPECT_THAT(reason.text, testing::MatchesRegex(
                               "each value is ordinary, the combination is not: a is 200, within "
                               "the usual 10 to 990; twice is 1500, within the usual 20 to 1980; "
                               "but where a is 1.. to 2.., twice is usually 3.. to [45].."));
}

TEST_F(RowReasonTest, NearTheEndOfOneRangeIsNoCombination) {
  EXPECT_EQ(describe({500, 0, 970, 0}, {0, 2}).text,
            "one column alone: b is 970, above the 50 to 950 that holds 90% of ordinary rows");
}

TEST_F(RowReasonTest, ABrokenRelationOutweighsAValueJustPastItsRange) {
  EXPECT_EQ(describe({995, 300, 0, 0}, {0, 1}).kind, ReasonKind::combination);
  EXPECT_EQ(describe({995, 1975, 0, 0}, {0, 1}).kind, ReasonKind::one_column);
}

TEST_F(RowReasonTest, NeverRoundsAValueIntoTheUsualRange) {
  EXPECT_THAT(describe({990.04, 0, 500, 0}, {0, 2}).text, testing::HasSubstr("a is 990.04, above"));
}

TEST_F(RowReasonTest, ClaimsNothingWithoutAClearVerdict) {
  const Cause unclear = describe({500, 0, 400, 0}, {0, 2}, false);
  EXPECT_EQ(unclear.kind, ReasonKind::nothing_stands_out);
  EXPECT_THAT(unclear.text, testing::StartsWith("nothing stands out: a is 500, within"));
  EXPECT_EQ(describe({5000, 0, 400, 0}, {0, 2}, std::nullopt).kind, ReasonKind::not_judged);
}

TEST_F(RowReasonTest, AValueWhereOrdinaryRowsHaveNone) {
  EXPECT_EQ(describe({500, 0, 0, 3}, {0, 3}).text,
            "one column alone: empty is 3, where ordinary rows have none");
}

TEST(RowReason, MentionsAFarValueOutsideTheGroupsPlots) {
  Stage stage({"a", "b", "c"});
  stage.add_ordinary(500, [&] { return Cells{stage.normal(), stage.normal(), stage.normal()}; });
  stage.add_group(
      1, {0, 1},
      [] {
        return Cells{NAN, 0, 99};
      },
      false);
  stage.outlier(0).best_pair = {1, 2};
  const Explanation explanation = stage.explain();
  EXPECT_EQ(explanation.outliers[0].reason.kind, ReasonKind::missing_values);
  EXPECT_THAT(explanation.outliers[0].reason.text, testing::HasSubstr("; besides, c is 99, above"));
}

}  // namespace
}  // namespace lpexplain::test
