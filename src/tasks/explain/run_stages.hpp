#pragma once

#include "model/ordinary_model.hpp"
#include "tasks/explain/findings.hpp"
#include "tasks/explain/table_sample.hpp"

namespace lpexplain {

/// The stages in order. `screens`: the pairs are too many to give each a whole forest.
Findings run_stages(const Engine& engine, const Options& options, const OrdinaryModel& model,
                    const TableSample& sample, bool screens);

}  // namespace lpexplain
