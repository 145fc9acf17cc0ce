#pragma once

// Searching all pairs without holding all their scores.

#include <cstddef>
#include <functional>
#include <span>

#include "model/pair_scorer.hpp"

namespace lpexplain {

/// A tile joins two blocks of this many features, so it draws few samples for its pairs. With 64,
/// the scores of one pair would all fall in one set of the cache.
inline constexpr std::size_t tile_features = 63;

/// The pairs in the largest tile.
std::size_t tile_pairs(std::size_t features);

/// Takes some pairs, ascending, and the queries' scores in them, on the back end.
using TileVisitor = std::function<void(std::span<const FeaturePair>, View<const float> scores)>;

/// Shows `visit` the scores of `queries` in every pair, a tile at a time.
void score_in_tiles(const PairScorer& scorer, const Matrix<float>& queries,
                    const Progress& progress, const TileVisitor& visit);

struct ScoredPair {
  float score = -1;
  FeaturePair pair;
};

/// Each query's best pairs so far, in the order that Scores would rank them.
class BestPairs {
 public:
  BestPairs(std::size_t queries, std::size_t ranks) : best_(queries, ranks) {}

  [[nodiscard]] std::size_t queries() const { return best_.rows(); }
  [[nodiscard]] std::size_t ranks() const { return best_.columns(); }
  [[nodiscard]] std::span<const ScoredPair> of(std::size_t query) const { return best_.row(query); }

  /// Returns whether the pair now leads. Different queries may be on different threads.
  bool consider(std::size_t query, const ScoredPair& offered);
  /// Considers each query's best in a tile.
  void consider(const Scores& tile, std::span<const FeaturePair> pairs);

 private:
  Matrix<ScoredPair> best_;
};

}  // namespace lpexplain
