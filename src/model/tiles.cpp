#include "model/tiles.hpp"

#include <algorithm>

namespace lpexplain {
namespace {

bool ranks_before(const ScoredPair& a, const ScoredPair& b) {
  return a.score != b.score ? a.score > b.score : a.pair < b.pair;
}

}  // namespace

std::size_t tile_pairs(std::size_t features) {
  return std::min(pair_count(features), tile_features * tile_features);
}

void score_in_tiles(const PairScorer& scorer, const Matrix<float>& queries,
                    const Progress& progress, const TileVisitor& visit) {
  const Engine& engine = scorer.engine();
  const std::size_t features = queries.rows();
  const auto values = engine.upload(queries);
  const auto scores = engine.matrix(queries.columns(), tile_pairs(features));
  std::size_t done = 0;
  for (std::size_t first = 0; first < features; first += tile_features) {
    for (std::size_t second = first; second < features; second += tile_features) {
      const std::vector<FeaturePair> pairs = pairs_between(first, second, tile_features, features);
      if (pairs.empty()) continue;
      const View<float> tile = scores.first_columns(pairs.size());
      scorer.score(values, {tile, pairs, count_to(pairs.size())});
      visit(pairs, tile);
      done += pairs.size();
      progress.reach(static_cast<double>(done) / static_cast<double>(pair_count(features)));
    }
  }
}

bool BestPairs::consider(std::size_t query, const ScoredPair& offered) {
  const std::span<ScoredPair> best = best_.row(query);
  if (!ranks_before(offered, best.back())) return false;
  std::size_t rank = best.size() - 1;
  for (; rank > 0 && ranks_before(offered, best[rank - 1]); --rank) best[rank] = best[rank - 1];
  best[rank] = offered;
  return rank == 0;
}

void BestPairs::consider(const Scores& tile, std::span<const FeaturePair> pairs) {
  parallel_blocks(queries(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t query = begin; query < end; ++query) {
      for (std::size_t rank = 0; rank < tile.top_pairs().columns(); ++rank) {
        consider(query, {tile.top_scores()(query, rank), pairs[tile.top_pairs()(query, rank)]});
      }
    }
  });
}

}  // namespace lpexplain
