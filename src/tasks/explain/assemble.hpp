#pragma once

#include <vector>

#include "data/row_sample.hpp"
#include "data/usable_columns.hpp"
#include "lpexplain/explanation.hpp"
#include "stages/rules/rules.hpp"
#include "tasks/explain/findings.hpp"

namespace lpexplain {

/// All that `explain` reads of a table before the stages.
struct TableSample {
  std::vector<RowNumber> rows;  ///< The outliers', ascending.
  RowDetails details;
  RowSample values;
  UsableColumns usable;
};

/// The findings in the table's own columns, as stage 8 takes them.
JudgedOutliers in_table_columns(const Findings& findings, std::span<const ColumnNumber> searched);

/// Puts the stages' results together.
Explanation assemble(TableInfo table, std::string outlier_rule, const Options& options,
                     TableSample sample, Findings findings, Causes causes);

}  // namespace lpexplain
