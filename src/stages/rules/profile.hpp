#pragma once

#include <optional>
#include <span>

#include "model/contrast/symptoms.hpp"

namespace lpexplain {

/// How some outliers differ from the ordinary rows in one column by itself.
struct ColumnDifference {
  ColumnNumber column = 0;
  Change change = Change::combination;
  /// By how much the share of members exceeds that of ordinary rows, in the tail or the values
  /// where it does so most, and a little more if they lie far beyond.
  float size = 0;
};

/// Empty unless the column sets most of `members` apart, by more than it would by chance in any of
/// the columns.
std::optional<ColumnDifference> difference_in(const Symptoms& symptoms, ColumnNumber column,
                                              const Indices& members);

}  // namespace lpexplain
