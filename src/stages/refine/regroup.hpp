#pragma once

// A group should have one cause. Scores say how odd a row is in a pair, but not where in the plot
// it lies: high or low, in which column, beside whom. These steps look at that.

#include <cstddef>

#include "model/percentiles.hpp"
#include "model/scores.hpp"

namespace lpexplain {

/// Splits groups that mix opposites, or rows that are far out in different columns; joins groups
/// that are far out in the same one column; and moves outliers to the group that they lie among. It
/// makes no more than `most` groups.
Grouping regroup_by_place(const Scores& scores, const Percentiles& percentiles, Grouping groups,
                          std::size_t most);

/// The last of those steps alone, which makes no new group.
Grouping move_to_company(const Scores& scores, const Percentiles& percentiles, Grouping groups);

}  // namespace lpexplain
