#pragma once

#include "lpexplain/explanation.hpp"
#include "support/engine.hpp"
#include "support/gathering.hpp"
#include "support/scores.hpp"

namespace lpexplain {

/// Stages 2 to 5, as `options.method` has them. Some outlier must have a score.
/// Puts V and S in `arrays`, unless that is null.
Grouping find_groups(const Engine& engine, const Options& options, const Scores& scores,
                     const Standings& standings, StageArrays* arrays);

/// Stage 5 in full.
Grouping refine_candidates(const Engine& engine, const Options& options, const Scores& scores,
                           const Standings& standings, std::vector<Grouping> candidates);

}  // namespace lpexplain
