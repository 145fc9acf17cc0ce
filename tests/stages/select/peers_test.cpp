#include "stages/peers.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "lpexplain/stages.hpp"

namespace lpexplain::test {
namespace {

// What W is worth, worked out afresh: each outlier fills one unit from its best pairs down.
double objective_of(const Matrix<float>& weights, const Matrix<float>& scores,
                    const stages::Labels& groups, const std::vector<double>& theta) {
  double objective = 0;
  std::vector<std::size_t> pairs(scores.columns());
  std::iota(pairs.begin(), pairs.end(), 0);
  for (std::size_t outlier = 0; outlier < scores.rows(); ++outlier) {
    std::ranges::sort(pairs, std::greater(), [&](auto pair) { return scores(outlier, pair); });
    double unfilled = 1;
    for (const std::size_t pair : pairs) {
      const double share = std::min<double>(unfilled, weights(pair, groups[outlier]));
      objective += theta[groups[outlier]] * share * scores(outlier, pair);
      unfilled -= share;
    }
  }
  return objective;
}

double budget_spent(const Matrix<float>& weights) {
  double spent = 0;
  for (std::size_t pair = 0; pair < weights.rows(); ++pair) {
    const auto row = weights.row(pair);
    spent += std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  }
  return spent;
}

TEST(Select, TheSelectionIsFeasibleAndReachesCvxpysObjective) {
  const PeerValues file = peer_values("select");
  const auto scores = peer_matrix<float>(file["scores"]);
  const stages::Labels groups = file["groups"];
  for (const PeerValues& each : file["cases"]) {
    SCOPED_TRACE(each);
    const double lambda = each["lambda"];
    const double expected = each["objective"];
    const std::vector<double> theta = each["theta"];
    const stages::Plots found =
        stages::select(scores, groups, {.select = {.lambda = lambda, .theta = theta}});
    EXPECT_NEAR(found.objective, expected, 0.001 * expected);
    EXPECT_NEAR(objective_of(found.weights, scores, groups, theta), expected, 0.001 * expected);
    EXPECT_LE(budget_spent(found.weights), lambda * (1 + 1e-5));
    EXPECT_THAT(found.weights.cells(),
                testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
  }
}

}  // namespace
}  // namespace lpexplain::test
