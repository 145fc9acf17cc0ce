#pragma once

#include "lpexplain/explanation.hpp"
#include "model/group_density.hpp"
#include "model/scores.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// Stages 2 to 5, as `options.method` has them. Some outlier must have a score.
/// Puts V and S in `arrays`, unless that is null.
Grouping find_groups(const Engine& engine, const Options& options, const Scores& scores,
                     const Percentiles& percentiles, StageArrays* arrays);

/// Stage 5 in full.
Grouping refine_candidates(const Engine& engine, const Options& options, const Scores& scores,
                           const Percentiles& percentiles, std::vector<Grouping> candidates);

}  // namespace lpexplain
