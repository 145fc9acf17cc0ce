#include "stages/score/score.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "lpexplain/stages.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

stages::PairScores score_last(const Matrix<double>& cells, std::size_t outliers,
                              const Options& options = {.score = {.trees = 20}}) {
  return stages::score(ArrayTable(cells), last_rows(cells, outliers), options);
}

/// 300 ordinary rows, and then `outliers`.
Matrix<double> bell_and(const Matrix<double>& outliers) {
  Matrix<double> cells = bell_columns(300 + outliers.rows(), outliers.columns());
  std::ranges::copy(outliers.cells(), cells.row(300).begin());
  return cells;
}

TEST(Score, TakesTheTreesOfItsMethod) {
  EXPECT_EQ(forest_options({}, 0).trees, 100);
  EXPECT_EQ(forest_options({}, 0).sample, 256);
  EXPECT_EQ(forest_options({.method = Method::paper}, 0).trees, 30);
  EXPECT_EQ(forest_options({.scorer = Scorer::knn}, 0).sample, 2048);
}

TEST(Score, ScalesAsAWholeAndListsEachOutliersBestSevenPairs) {
  const stages::PairScores found = score_last(bell_columns(100, 5), 6);
  const auto [low, high] = std::ranges::minmax(found.unscaled.cells());
  ASSERT_EQ(found.unscaled.columns(), 10);
  for (std::size_t outlier = 0; outlier < 6; ++outlier) {
    const auto own = found.unscaled.row(outlier);
    Indices pairs = count_to(10);
    for (const std::int32_t pair : pairs) {
      EXPECT_NEAR(found.scaled(outlier, pair), (own[pair] - low) / (high - low), 1e-6);
    }
    std::ranges::stable_sort(pairs, std::greater(), [&](std::int32_t pair) { return own[pair]; });
    EXPECT_THAT(found.top_pairs.row(outlier), testing::ElementsAreArray(pairs.data(), 7));
  }
}

TEST(Score, OfARowIsTheSameAmongManyCopiesOfIt) {
  const auto among = [](std::size_t copies) {
    return score_last(bell_and(repeated<double>({{copies, {5, 5}}})), copies).unscaled(0, 0);
  };
  EXPECT_EQ(among(200), among(1));
}

// All three rows fall in the same leaves, so only the chance of a cut in the gap tells them apart.
TEST(Score, KeepsRisingBeyondTheOrdinaryRows) {
  const Matrix<float> found =
      score_last(bell_and(rows_of<double>({{4, 4}, {8, 8}, {80, 80}})), 3).unscaled;
  EXPECT_GT(found(1, 0), found(0, 0) + 0.02);
  EXPECT_GT(found(2, 0), found(1, 0) + 0.02);
}

TEST(Score, AllPairsShareTheirRowsAndCuts) {
  Matrix<double> cells = bell_columns(400, 3);
  for (std::size_t row = 0; row < cells.rows(); ++row) cells(row, 2) = cells(row, 1);
  const Matrix<float> by_pair = transpose(score_last(cells, 10).unscaled);
  EXPECT_THAT(by_pair.row(0), testing::ElementsAreArray(by_pair.row(1)));
}

TEST(Score, IgnoresUnitsAndOffsets) {
  const Matrix<double> cells = bell_columns(200, 2);
  Matrix<double> moved = cells;
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    moved(row, 0) += 1e8;
    moved(row, 1) *= 1e-60;
  }
  const Matrix<float> expected = score_last(cells, 10).unscaled;
  const Matrix<float> found = score_last(moved, 10).unscaled;
  EXPECT_THAT(found.cells(), testing::Pointwise(testing::FloatNear(1e-5F), expected.cells()));
}

TEST(Score, RepeatsExactlyForASeed) {
  const Matrix<double> cells = bell_columns(100, 2);
  const auto with_seed = [&](std::uint64_t seed) {
    return score_last(cells, 5, {.seed = seed, .score = {.trees = 20}}).unscaled;
  };
  EXPECT_EQ(with_seed(1), with_seed(1));
  EXPECT_NE(with_seed(1), with_seed(2));
}

/// The pairs that score the first outlier differently than 100 trees do.
Indices sharpened_pairs(const Matrix<double>& outliers) {
  const Matrix<double> cells = bell_and(outliers);
  const stages::PairScores sharp = score_last(cells, outliers.rows(), {});
  const stages::PairScores plain = score_last(cells, outliers.rows(), {.score = {.trees = 100}});
  EXPECT_EQ(sharp.controls, plain.controls);
  Indices pairs = count_to(sharp.unscaled.columns());
  std::erase_if(
      pairs, [&](std::int32_t pair) { return sharp.unscaled(0, pair) == plain.unscaled(0, pair); });
  return pairs;
}

TEST(Score, GivesMoreTreesOnlyToPairsThatTieForTheBest) {
  EXPECT_EQ(sharpened_pairs(rows_of<double>({{9, 0, 0}})), (Indices{0, 1}));
  EXPECT_EQ(sharpened_pairs(rows_of<double>({{9, 9, 0}})), Indices{});
}

TEST(Score, GivesMoreTreesToAtMostSixPairs) {
  Matrix<double> outliers(5, 10);
  for (std::size_t k = 0; k < outliers.rows(); ++k) outliers(k, k) = 9;
  EXPECT_EQ(sharpened_pairs(outliers).size(), 6);
}

TEST(Score, LeavesOutARowInThePairsWhereItLacksAValue) {
  Matrix<double> cells = bell_columns(100, 3);
  cells(99, 2) = NAN;
  const Matrix<float> found = score_last(cells, 1).unscaled;
  EXPECT_THAT(found.cells(),
              testing::ElementsAre(testing::Gt(0), testing::IsNan(), testing::IsNan()));
}

TEST(Score, NeedsEightCompleteRowsInAPair) {
  const auto with_complete = [](std::size_t rows) {
    Matrix<double> cells = bell_columns(31, 3);
    for (std::size_t row = rows; row < 30; ++row) cells(row, 2) = NAN;
    return score_last(cells, 1).unscaled(0, 1);
  };
  EXPECT_THAT(with_complete(7), testing::IsNan());
  EXPECT_GT(with_complete(8), 0);
}

TEST(Score, ByNeighboursIsTheirMeanDistanceInRanges) {
  // The 10 nearest are 6 rows half a range away, and 4 rows a whole range below those.
  const Matrix<double> cells =
      repeated<double>({{6, {10, 200}}, {12, {10, 100}}, {12, {0, 100}}, {1, {15, 200}}});
  const double distance = (6 * 0.5 + 4 * std::hypot(0.5, 1)) / 10;
  const Options options{.scorer = Scorer::knn, .without = {Step::warp}};
  EXPECT_NEAR(score_last(cells, 1, options).unscaled(0, 0), distance / (distance + 0.1), 1e-5);
}

}  // namespace
}  // namespace lpexplain::test
