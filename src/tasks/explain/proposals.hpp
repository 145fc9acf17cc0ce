#pragma once

#include <vector>

#include "lpexplain/options.hpp"
#include "model/scores.hpp"

namespace lpexplain {

struct Proposals {
  std::vector<Grouping> groupings;  ///< From few groups to many. They may leave outliers out.
  std::size_t cheapest = 0;         ///< The one that the published method takes.
  /// With Options::keep_arrays: V, S and the outliers in S, as in StageArrays.
  Matrix<float> vectors, similarity;
  Indices matched;
};

/// Stages 2 to 4, as `options.method` has them. Some outlier must have a score.
Proposals propose_groups(const Engine& engine, const Options& options, const Scores& scores);

}  // namespace lpexplain
