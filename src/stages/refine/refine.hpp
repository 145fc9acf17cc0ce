#pragma once

#include <vector>

#include "lpexplain/options.hpp"
#include "model/percentiles.hpp"
#include "model/scores.hpp"

namespace lpexplain {

/// Stage 5: `settle_groups`, and then the steps of regroup.hpp.
Grouping refine_groups(const Engine& engine, const Options& options, const Scores& scores,
                       const Percentiles& percentiles, std::vector<Grouping> candidates);

}  // namespace lpexplain
