#pragma once

#include "lpexplain/context.hpp"
#include "lpexplain/explanation.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// Fills in each outlier's reason, each group's, and the headline. Reads `table` once to count the
/// rules' matches, unless `explanation.ordinary_values` holds every ordinary row.
void add_reasons(Explanation& explanation, const Table& table, const Context& context);

}  // namespace lpexplain
