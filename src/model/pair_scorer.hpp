#pragma once

#include <cstddef>

#include "base/lists.hpp"
#include "base/progress.hpp"
#include "lpexplain/feature_pair.hpp"
#include "lpexplain/matrix.hpp"
#include "model/scores.hpp"
#include "model/tree_samples.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

struct ForestOptions {
  enum class Measure {
    insertion,   ///< The depth that a query would have had among the tree's rows.
    classic,     ///< The depth of the leaf that it falls in.
    neighbours,  ///< No tree: its distance to the 10 nearest rows of one sample. `trees` is 1.
  };
  std::size_t trees = 100;
  std::size_t sample = 256;
  Measure measure = Measure::insertion;
  std::size_t held_out = 0;  ///< The first training rows, which no sample takes.
};

/// Roughly what it costs one CPU core to score so many queries in so many pairs.
double forest_seconds(const ForestOptions& options, double pairs, double queries);

/// Stage 1. Grows a forest for each pair of features on `training`, and scores `queries` in it.
///
/// Both are features x rows, scaled, with NaN for a missing value. A pair's trees grow on the rows
/// that have both its values. The result is queries x pairs, and `unscored` where a query lacks a
/// value or the pair has almost no rows. A query's scores do not depend on the other queries.
DeviceMatrix<float> score_pairs(const Engine& engine, const ForestOptions& options,
                                const Matrix<float>& training, const Matrix<float>& queries);

/// The same, for `pairs` only: one column each.
DeviceMatrix<float> score_pairs(const Engine& engine, const ForestOptions& options,
                                const Matrix<float>& training, const Matrix<float>& queries,
                                std::span<const FeaturePair> pairs);

/// Some of stage 1's result: the first queries, in some pairs.
struct ScoreTarget {
  View<float> scores;                  ///< As many rows as queries to score, x `pairs`.
  std::span<const FeaturePair> pairs;  ///< Of each column.
  Indices chosen;                      ///< The columns to fill. Ascending.
};

/// Stage 1, for many calls. It keeps what all pairs share, but no tree.
class PairScorer {
 public:
  /// `training` must outlive it.
  PairScorer(const Engine& engine, const ForestOptions& options, const Matrix<float>& training);

  [[nodiscard]] const Engine& engine() const { return engine_; }

  /// `queries` is on the back end.
  void score(View<const float> queries, const ScoreTarget& target, const Progress& progress) const;
  /// For a small part of a stage: it can be stopped, but tells no progress.
  void score(View<const float> queries, const ScoreTarget& target) const;

 private:
  Engine engine_;
  ForestOptions options_;
  TrainingRows training_;
  DeviceMatrix<std::uint32_t> draws_;
  DeviceMatrix<float> leaf_depths_;
};

}  // namespace lpexplain
