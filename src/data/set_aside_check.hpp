#pragma once

// Tells if an id, a row counter or a date that is no feature sets the outliers apart.

#include <cstddef>
#include <span>
#include <vector>

#include "data/row_sample.hpp"
#include "data/set_aside_source.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct ProbedDetails {
  RowDetails details;
  SetAsideCells set_aside;
};

/// As `add_details`. Its pass also reads those columns for a bounded number of rows.
ProbedDetails add_probed_details(const Table& table, const std::vector<RowNumber>& outliers,
                                 RowSample& sample, const Context& context);

/// Outliers that no exact rule accounts for.
struct OpenGroup {
  std::size_t id = 0;
  std::vector<RowNumber> rows;  ///< Ascending.
};

struct SetAsideQuestion {
  const std::vector<RowNumber>& outliers;
  std::span<const OpenGroup> groups;
  bool knows_when = false;  ///< Episodes have told where in time the outliers lie.
};

/// Only a column that sets the rows of `cells` apart is scanned, for the counts of its note.
std::vector<Note> set_aside_notes(const Table& table, const SetAsideCells& cells,
                                  const SetAsideQuestion& question, const Context& context);

}  // namespace lpexplain
