#include "model/coverage.hpp"

#include <gmock/gmock.h>

#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

// Scores from 1 to 5 scale to quarters. In quarters, the outliers' best are 4, 3, 4, 2 and 3.
Coverage worked_coverage() {
  const HandScores scores(rows_of({{5, 2, 1}, {2, 3, 4}, {1, 1, 5}, {3, 2, unscored}, {4, 1, 1}}));
  return measure_plots(*scores, {{0, 0, 1, 1, no_group}, 2}, {{0, 1}, {2}}, 2);
}

TEST(Coverage, AGroupsIncriminationIsItsBestInThePlotsOverItsBestOfAll) {
  const Coverage coverage = worked_coverage();
  EXPECT_DOUBLE_EQ(coverage.incrimination(0, 1), (4.0 + 1) / 7);
  EXPECT_DOUBLE_EQ(coverage.incrimination(0, 2), (4.0 + 2) / 7);
  EXPECT_DOUBLE_EQ(coverage.incrimination(1, 1), 4.0 / 6);
  EXPECT_DOUBLE_EQ(coverage.incrimination(1, 2), 4.0 / 6);
}

TEST(Coverage, OutliersInNoGroupCountAgainstTheWhole) {
  EXPECT_DOUBLE_EQ(worked_coverage().incrimination(1), 9.0 / 16);
  EXPECT_DOUBLE_EQ(worked_coverage().incrimination(2), 10.0 / 16);
}

TEST(Coverage, ShowsEachOutlierInTheBestOfItsGroupsPlotsThatDrawsIt) {
  EXPECT_THAT(worked_coverage().shown_pairs, testing::ElementsAre(0, 1, 2, -1, -1));
  EXPECT_THAT(worked_coverage().shown_scores, testing::ElementsAre(5, 3, 5, unscored, unscored));
}

TEST(Coverage, WithNothingToShowAPlotShowsAll) {
  const HandScores scores(rows_of({{5, 2}, {1, 1}}));
  EXPECT_EQ(measure_plots(*scores, {{0, 1}, 2}, {{0}, {0}}, 1).incrimination(1, 1), 1);
}

}  // namespace
}  // namespace lpexplain::test
