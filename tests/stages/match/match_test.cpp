#include "stages/match/match.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "lpexplain/stages.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

/// On a line, so that pairs 0, 1 and 2 are 1/2, 1/4 and 1/5 close. Pairs 3 and 4 have no vector.
Matrix<float> match_on_a_line(const Matrix<std::int32_t>& lists) {
  return stages::match(lists, rows_of({{0}, {1}, {4}, {NAN}, {NAN}}));
}

float similarity_of(const Indices& first, const Indices& second) {
  return match_on_a_line(rows_of<std::int32_t>({first, second}))(0, 1);
}

TEST(Match, EqualListsAreOneLessPhiToTheirLength) {
  EXPECT_NEAR(similarity_of({2, 0, 1}, {2, 0, 1}), 1 - 0.9 * 0.9 * 0.9, 1e-6);
}

TEST(Match, RanksAreJoinedByClosenessAtTheWeightOfTheLower) {
  EXPECT_NEAR(similarity_of({0, 2}, {1, 2}), 0.1 * (0.5 + 0.9), 1e-6);
  // Crosswise is better here than rank by rank, which gives 0.1 x (0.2 + 0.9 x 0.2).
  EXPECT_NEAR(similarity_of({0, 2}, {2, 0}), 0.1 * (0.9 + 0.9), 1e-6);
}

TEST(Match, APairWithoutAVectorIsItselfAndOtherwiseAsCloseAsTheMedian) {
  EXPECT_NEAR(similarity_of({3}, {3}), 0.1, 1e-6);
  EXPECT_NEAR(similarity_of({3}, {0}), 0.1 * 0.25, 1e-6);
  EXPECT_NEAR(similarity_of({3}, {4}), 0.1 * 0.25, 1e-6);
}

TEST(Match, RepeatedListsAreSolvedOnceWithTheSameResult) {
  const auto lists = rows_of<std::int32_t>({{0, 1}, {2, 0}, {1, 3}});
  const Indices copies{2, 0, 0, 1, 2, 2, 1};
  EXPECT_EQ(match_on_a_line(pick_rows(lists, copies)),
            pick_rows(transpose(pick_rows(match_on_a_line(lists), copies)), copies));
}

TEST(Match, TakesASeededSamplePast4096OutliersUnlessExact) {
  EXPECT_EQ(outliers_to_match({}, count_to(4096), 1), count_to(4096));
  EXPECT_EQ(outliers_to_match({.exact = true}, count_to(5000), 1), count_to(5000));
  const Indices sample = outliers_to_match({}, count_to(5000), 1);
  EXPECT_EQ(sample.size(), 4096);
  EXPECT_EQ(sample, sorted_distinct(sample));
  EXPECT_EQ(sample, outliers_to_match({}, count_to(5000), 1));
  EXPECT_NE(sample, outliers_to_match({}, count_to(5000), 2));
}

}  // namespace
}  // namespace lpexplain::test
