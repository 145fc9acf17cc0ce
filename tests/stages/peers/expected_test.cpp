// Each stage against a library that shares no code with it. make_expected.py makes the JSON files.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "lpexplain/stages.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using nlohmann::json;
using testing::FloatNear;
using testing::Pointwise;

json load(const std::string& stage) {
  return json::parse(read_file(source_path("tests/stages/peers/" + stage + ".json")));
}

template <class T>
Matrix<T> matrix_of(const json& rows, std::size_t copies = 1) {
  Matrix<T> matrix(copies * rows.size(), rows[0].size());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    std::ranges::copy(rows[row % rows.size()].get<std::vector<T>>(), matrix.row(row).begin());
  }
  return matrix;
}

double largest_difference(const Matrix<float>& found, const Matrix<float>& expected) {
  if (found.rows() != expected.rows() || found.columns() != expected.columns()) return INFINITY;
  double largest = 0;
  for (std::size_t k = 0; k < expected.cells().size(); ++k) {
    const double difference = std::abs(found.cells()[k] - expected.cells()[k]);
    largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
  }
  return largest;
}

TEST(Expected, ClassicScoresAreScikitLearns) {
  constexpr double sampling_noise = 0.005;  // With 10,000 trees on each side.
  const json file = load("score");
  const auto values = matrix_of<double>(file["rows"], file["copies"]);
  for (const json& each : file["cases"]) {
    SCOPED_TRACE(each["sample"]);
    const auto expected = matrix_of<float>(each["scores"]);
    Outliers outliers{std::vector<RowNumber>(expected.rows())};
    std::iota(outliers.rows.begin(), outliers.rows.end(), 0);
    const auto distance = [&](Method method, std::size_t sample) {
      const Options options{.method = method,
                            .score = {.trees = file["trees"].get<std::size_t>(), .sample = sample}};
      return largest_difference(stages::score(ArrayTable(values), outliers, options).unscaled,
                                expected);
    };
    const std::size_t sample = each["sample"];
    EXPECT_LT(distance(Method::paper, sample), sampling_noise);
    // The bound tells this forest from its near relations.
    EXPECT_GT(distance(Method::refined, sample), 2 * sampling_noise);
    EXPECT_GT(distance(Method::paper, sample / 2), 2 * sampling_noise);
  }
}

TEST(Expected, SimilaritiesAreScipysAndBruteForces) {
  const json file = load("match");
  for (const json& each : file["cases"]) {
    const auto top_pairs = matrix_of<std::int32_t>(each["top_pairs"]);
    const Matrix<float> found = stages::match(top_pairs, matrix_of<float>(file["vectors"]),
                                              {.match = {.phi = each["phi"]}});
    for (const auto& solved : each["similarity"].items()) {
      EXPECT_LT(largest_difference(found, matrix_of<float>(solved.value())), 2e-6)
          << solved.key() << ", l = " << top_pairs.columns();
    }
  }
}

Matrix<float> similarity_of_points(const json& file, std::size_t size, bool apart) {
  const auto points = matrix_of<float>(file["points"]);
  const stages::Labels groups = file["groups"];
  Matrix<float> similarity(size, size);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) {
      if (apart && groups[a] != groups[b]) continue;
      const auto gap = [&](std::size_t axis) { return points(a, axis) - points(b, axis); };
      similarity(a, b) = 1 / (1 + std::hypot(gap(0), gap(1), gap(2)));
    }
  }
  return similarity;
}

TEST(Expected, EigenvaluesAreADenseSolvers) {
  const json file = load("cluster");
  for (const json& each : file["cases"]) {
    const stages::Clustering found =
        stages::cluster(similarity_of_points(file, each["size"], each["apart"]),
                        {.method = each["local"] ? Method::refined : Method::paper});
    const std::vector<float> expected = each["eigenvalues"];
    EXPECT_THAT(found.eigenvalues, Pointwise(FloatNear(1e-4F), expected)) << each;
  }
}

TEST(Expected, FiveDisconnectedGroupsGiveEigenvalue1FiveTimesAndComeApart) {
  const json file = load("cluster");
  const stages::Labels truth = file["groups"];
  const stages::Clustering found =
      stages::cluster(similarity_of_points(file, truth.size(), true), {.method = Method::paper});
  EXPECT_EQ(std::ranges::count_if(found.eigenvalues, [](float value) { return value > 0.9999F; }),
            5);
  const stages::Labels& five = found.candidates.at(3).labels;
  for (std::size_t k = 0; k < truth.size(); ++k) {
    ASSERT_EQ(std::ranges::find(five, five[k]) - five.begin(),
              std::ranges::find(truth, truth[k]) - truth.begin());
  }
}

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

TEST(Expected, TheSelectionIsFeasibleAndReachesCvxpysObjective) {
  const json file = load("select");
  const auto scores = matrix_of<float>(file["scores"]);
  const stages::Labels groups = file["groups"];
  for (const json& each : file["cases"]) {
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
