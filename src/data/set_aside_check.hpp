#pragma once

// Tells if an id, a row counter or a date that is no feature sets the outliers apart.

#include <vector>

#include "data/row_sample.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct CheckedDetails {
  RowDetails details;
  std::vector<Note> notes;
};

/// As `add_details`. Its pass also reads those columns for a bounded number of rows. Only a column
/// that sets these apart is then scanned, for the counts of its note.
CheckedDetails add_checked_details(const Table& table, const std::vector<RowNumber>& outliers,
                                   RowSample& sample, const Context& context);

}  // namespace lpexplain
