#include <gmock/gmock.h>

#include <cmath>

#include "lpexplain/explain.hpp"
#include "model/hand_made.hpp"
#include "runtime/random.hpp"
#include "stages/select/select.hpp"

namespace lpexplain::test {
namespace {

/// The plots of 10 outliers in 3 features, of which the first two rank the controls alike.
Indices plots_beside_a_curve(float second_percentile) {
  Percentiles percentiles{
      transpose(repeated(
          {{10, {1, second_percentile, 0.5}}, {1, {0.2F, 0.2F, 0.9F}}, {1, {0.7F, 0.7F, 0.1F}}})),
      10, all_pairs(3)};
  const HandScores scores(repeated({{10, {0.9F, 0.8F, 0.3F}}}));
  return select_plots(host_engine(), {}, PlotOrder::gain, *scores, {Indices(10), 1}, &percentiles)
      .plots.at(0);
}

TEST(Select, PassesOverACurveOnlyIfTheGroupIsOnIt) {
  EXPECT_EQ(plots_beside_a_curve(1), Indices{1});
  EXPECT_EQ(plots_beside_a_curve(0.5), Indices{0});
}

TEST(Select, PassesOverTwoColumnsThatAreOneCurve) {
  // Column 1 is column 0 through a curve, rounded. The outliers lie on it, at its top.
  RandomStream random(1, Purpose::generated_table, 0);
  Matrix<double> cells(2000, 4);
  Outliers outliers;
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    for (double& cell : cells.row(row)) cell = random.unit() + random.unit() + random.unit();
    if (row < 40) {
      cells(row, 0) += 3;
      outliers.rows.push_back(static_cast<RowNumber>(row));
    }
    cells(row, 1) = std::round(200 * cells(row, 0) * cells(row, 0));
  }
  const Explanation found = explain(ArrayTable(cells), outliers);
  const FeaturePair curve{0, 1};
  EXPECT_EQ(found.outliers[0].best_pair, curve);
  for (const Plot& plot : found.groups.at(0).plots) EXPECT_NE(plot.features, curve);
}

}  // namespace
}  // namespace lpexplain::test
