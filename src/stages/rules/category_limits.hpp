#pragma once

#include <span>

#include "model/contrast/rule_search.hpp"

namespace lpexplain {

/// Some clauses, taken together.
struct FoundRule {
  RowFilter clauses;
  double price = 0;
  double words = 0;
  RowCounts passing;
  std::size_t leading_clauses = 0;  ///< Those that stand for its first: one for each limit.
};

/// `found` as a rule: as it is, or with one of its limits set apart for the values of a category
/// among `columns`, if that is worth the words.
FoundRule with_limits_by_category(const FoundClause& found, const ContrastTable& table,
                                  const RowLists& rows, const Contest& contest,
                                  std::span<const ColumnNumber> columns);

}  // namespace lpexplain
