#pragma once

#include "lpexplain/options.hpp"
#include "model/percentiles.hpp"
#include "model/scores.hpp"

namespace lpexplain {

struct FoundGroups {
  Grouping groups;
  /// With Options::keep_arrays: V, S and the outliers in S, as in StageArrays.
  Matrix<float> vectors, similarity;
  Indices matched;
};

/// Stages 2 to 5, as `options.method` has them. Some outlier must have a score.
FoundGroups find_groups(const Engine& engine, const Options& options, const Scores& scores,
                        const Percentiles& percentiles);

}  // namespace lpexplain
