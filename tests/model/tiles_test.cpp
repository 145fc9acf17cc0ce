#include "model/tiles.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "model/scores.hpp"
#include "runtime/host_engine.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {
namespace {

TEST(Tiles, RankPairsAsTheWholeMatrixDoes) {
  // Few distinct values and trees, so that many scores tie. Three blocks, the last of one feature.
  RandomStream random(2, Purpose::generated_table, 0);
  Matrix<float> cells(2 * tile_features + 1, 24);
  for (float& cell : cells.cells()) cell = static_cast<float>(random.below(3));
  cells(70, 3) = NAN;
  const Engine& engine = host_engine();
  const ForestOptions options{.trees = 1, .sample = 16};
  const auto matrix = score_pairs(engine, options, cells, cells);
  const Scores whole(engine, matrix, 5);

  BestPairs best(cells.columns(), 5);
  std::size_t seen = 0;
  score_in_tiles({engine, options, cells}, cells, {engine.context, ""},
                 [&](std::span<const FeaturePair> pairs, View<const float> scores) {
                   best.consider({engine, scores, 5}, pairs);
                   seen += pairs.size();
                 });
  const std::vector<FeaturePair> pairs = all_pairs(cells.rows());
  EXPECT_EQ(seen, pairs.size());
  for (std::size_t row = 0; row < cells.columns(); ++row) {
    for (std::size_t rank = 0; rank < 5; ++rank) {
      EXPECT_EQ(best.of(row)[rank].pair, pairs[whole.top_pairs()(row, rank)]);
      EXPECT_EQ(best.of(row)[rank].score, whole.top_scores()(row, rank));
    }
  }
}

}  // namespace
}  // namespace lpexplain::test
