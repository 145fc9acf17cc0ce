#pragma once

#include "lpexplain/context.hpp"
#include "lpexplain/explanation.hpp"
#include "lpexplain/options.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// Groups the outliers of `table` and picks each group's plots. With no outliers, there are no
/// groups.
///
/// Throws InputError if fewer than 2 columns are usable, no row is ordinary, or an
/// option is out of range.
Explanation explain(const Table& table, const Outliers& outliers, const Options& options = {},
                    const Context& context = {});

/// Throws InputError if `table` is too large to explain, whichever rows are outliers. Call it
/// before a long search for them.
void require_explainable(const Table& table, const Options& options = {});

}  // namespace lpexplain
