#pragma once

// Where a cause only raises the rate of outliers, the clause that gains most may name just its
// worst part, or take in rows that it spares. These fit a clause of categories to the rows that
// are hit: those whose rate is higher than that of the rest, on evidence that would pay its price.

#include <vector>

#include "model/contrast/rule_search.hpp"

namespace lpexplain {

/// Drops each category from `clause` whose other values are hit too. Of the outliers, only
/// `witnesses` speak for that, as the others have causes of their own. They ascend.
Clause widened(Clause clause, double price, const RuleSearch& search, const Indices& witnesses);

/// Clauses of one more condition each, which leave most of `loose`, and none that is hit. Empty if
/// there are none. `loose` was found among `rows`, in `columns`.
std::vector<FoundClause> narrowed(const FoundClause& loose, RuleSearch& search,
                                  const RowLists& rows, std::span<const ColumnNumber> columns);

}  // namespace lpexplain
