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

TEST(Listing, EndsWithAGroupOfTheRowsThatNoPlotDraws) {
  // The last 12 rows: 3 far out in columns 0 and 1, then 9 with a value in column 3 alone.
  Matrix<double> cells = bell_columns(212, 4);
  for (std::size_t row = 200; row < 212; ++row) {
    for (std::size_t column = 0; column < 2; ++column) cells(row, column) += row < 203 ? 9 : NAN;
    if (row >= 203) cells(row, 2) = NAN;
  }
  const Explanation found =
      explain(ArrayTable(cells), last_rows(cells, 12), {.score = {.trees = 20}});
  ASSERT_EQ(found.groups.size(), 2);
  EXPECT_EQ(found.groups[0].size, 3);
  EXPECT_EQ(found.groups[0].clear, true);
  EXPECT_EQ(found.groups[1].size, 9);
  EXPECT_THAT(found.groups[1].plots, testing::IsEmpty());
}

}  // namespace
}  // namespace lpexplain::test
