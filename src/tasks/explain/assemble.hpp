#pragma once

#include "lpexplain/explanation.hpp"
#include "tasks/explain/findings.hpp"
#include "tasks/explain/table_sample.hpp"

namespace lpexplain {

/// Puts the stages' results together.
Explanation assemble(TableInfo table, std::string outlier_rule, const Options& options,
                     TableSample sample, Findings findings, Causes causes);

}  // namespace lpexplain
