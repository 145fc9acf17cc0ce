#include <gmock/gmock.h>

#include <cmath>

#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

TEST(Sampling, PlacesOutliersThatWereNotMatched) {
  const PlantedTable planted = generate({Fault::marginal, {4000, 900, 12}, 9000, 6});
  const Explanation found = explain(ArrayTable(planted.values), planted.outliers,
                                    {.score = {.trees = 20}, .keep_arrays = true});
  EXPECT_EQ(found.arrays->matched.size(), 4096U);
  ASSERT_EQ(found.groups.size(), 3U);
  for (std::size_t k = 0; k < found.outliers.size(); ++k)
    ASSERT_EQ(found.outliers[k].group, planted.groups[k]);
}

/// The last 12 rows: 3 far out in columns 0 and 1, then 9 with a value in column 3 alone.
Explanation explain_far_and_empty_rows(const std::set<Step>& without) {
  Matrix<double> cells = bell_columns(212, 4);
  for (std::size_t row = 200; row < 212; ++row) {
    for (std::size_t column = 0; column < 2; ++column) cells(row, column) += row < 203 ? 9 : NAN;
    if (row >= 203) cells(row, 2) = NAN;
  }
  return explain(ArrayTable(cells), last_rows(cells, 12),
                 {.score = {.trees = 20}, .without = without});
}

TEST(Listing, RowsThatNoPlotDrawsAreExplainedByWhatTheyLack) {
  const Explanation found = explain_far_and_empty_rows({});
  ASSERT_EQ(found.groups.size(), 2);
  EXPECT_EQ(found.groups[0].size, 9);
  EXPECT_EQ(found.groups[0].reason.rule.value().clauses.at(0).at(0).test, Predicate::Test::missing);
  EXPECT_EQ(found.groups[1].size, 3);
  EXPECT_EQ(found.groups[1].clear, true);
}

TEST(Listing, WithoutContrastEndsWithAGroupOfTheRowsThatNoPlotDraws) {
  const Explanation found = explain_far_and_empty_rows({Step::contrast});
  ASSERT_EQ(found.groups.size(), 2);
  EXPECT_EQ(found.groups[0].size, 3);
  EXPECT_EQ(found.groups[0].clear, true);
  EXPECT_EQ(found.groups[1].size, 9);
  EXPECT_THAT(found.groups[1].plots, testing::IsEmpty());
}

}  // namespace
}  // namespace lpexplain::test
