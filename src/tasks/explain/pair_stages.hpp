#pragma once

#include "model/ordinary_model.hpp"
#include "tasks/explain/findings.hpp"

namespace lpexplain {

/// Stages 1 to 7, in order. `screens`: the pairs are too many to give each a whole forest.
Findings run_pair_stages(const Engine& engine, const Options& options, const OrdinaryModel& model,
                         const RowSample& sample, bool screens);

}  // namespace lpexplain
