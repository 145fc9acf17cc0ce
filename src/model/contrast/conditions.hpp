#pragma once

#include <functional>
#include <vector>

#include "model/contrast/limit.hpp"
#include "model/contrast/terms.hpp"

namespace lpexplain {

/// A predicate that could join a clause.
struct Condition {
  Predicate predicate;
  double price = 0;   ///< In nats, to name it among all that could have been tried.
  double words = 1;   ///< Columns and values to read.
  RowCounts passing;  ///< Of the rows that it was chosen for.
};

/// For the reader, a fitted slope is as much as a third column.
inline constexpr double words_of_three_columns = 3.2;

enum class Limits : std::uint8_t {
  at_cuts,  ///< As the bins have them, which takes no look at the ordinary rows.
  exact,
};

/// Finds the best conditions on some terms.
struct ConditionFinder {
  const ContrastTable& table;
  const Terms& terms;
  Indices usable;  ///< The terms to try.

  /// The best `count`, each on a term and side of its own, by `worth`, which takes a Condition.
  /// Bins rank them all, and then those few get their exact limit. `binned` is of `rows`, in the
  /// usable terms.
  [[nodiscard]] std::vector<Condition> best(const RowLists& rows, const BinnedRows& binned,
                                            const Contest& contest,
                                            const std::function<double(const Condition&)>& worth,
                                            std::size_t count, Limits limits) const;
};

}  // namespace lpexplain
