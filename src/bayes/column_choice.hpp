#pragma once

#include <vector>

#include "lpexplain/bayes_table.hpp"

namespace lpexplain {

struct ColumnChoice {
  std::vector<BayesColumn> columns;  ///< In the table's order.
  std::vector<SkippedColumn> skipped;
};

/// The columns to learn from and their kinds: as `options` state, or else by their first values.
ColumnChoice choose_bayes_columns(const Records& records, const TrainOptions& options,
                                  const Context& context);

}  // namespace lpexplain
