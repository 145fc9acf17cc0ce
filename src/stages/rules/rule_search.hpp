#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/predicate.hpp"

namespace lpexplain {

/// The simplest rule on `pair` that covers at least 60% of `members` and at most a tenth of
/// `ordinary`. Empty if there is none.
RowFilter find_group_rule(ColumnPair pair, const ColumnViews& members, const ColumnViews& ordinary);

/// The best single threshold on one of `columns` that covers at least 90% of `outliers` and at
/// most a tenth of `ordinary`. Empty if there is none.
RowFilter find_headline_rule(std::span<const ColumnNumber> columns, const ColumnViews& outliers,
                             const ColumnViews& ordinary);

}  // namespace lpexplain
