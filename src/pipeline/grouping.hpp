#pragma once

#include "lpexplain/explanation.hpp"
#include "support/engine.hpp"
#include "support/scores.hpp"

namespace lpexplain {

/// Stages 2 to 5, as `options.method` has them. Some outlier must have a score.
/// Puts V and S in `arrays`, unless that is null.
Grouping find_groups(const Engine& engine, const Options& options, const Scores& scores,
                     StageArrays* arrays);

}  // namespace lpexplain
