#pragma once

#include <cstddef>
#include <vector>

#include "data/row_sample.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// The features worth pairing. It adds the others to `info.skipped_columns`: those that are empty
/// or constant, and those that order the rows as an earlier one does, or in reverse. A pair that
/// holds one acts as a forest on one column, and would outscore the true pair. A column that by
/// itself marks most outliers is set aside too, with a warning in `info.notes`.
std::vector<std::size_t> usable_columns(const RowSample& sample, TableInfo& info);

}  // namespace lpexplain
