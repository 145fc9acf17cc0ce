#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/predicate.hpp"
#include "data/row_sample.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct JudgedGroup {
  std::vector<std::size_t> members;  ///< Positions among the outliers.
  std::optional<bool> clear;         ///< Empty: too few ordinary rows to judge.
  std::optional<ColumnPair> plot;    ///< Its first. Empty if none can draw it.
};

struct JudgedRow {
  std::optional<bool> clear;
  std::optional<ColumnPair> shown;  ///< Its best among its group's plots.
  std::optional<ColumnPair> best;   ///< Its best of all pairs.
};

struct JudgedOutliers {
  std::vector<JudgedGroup> groups;
  std::vector<JudgedRow> rows;
  std::size_t pairs_searched = 0;
};

struct Causes {
  std::vector<Cause> of_groups;
  std::vector<Cause> of_rows;
  Cause of_all;  ///< It has a text only if one rule covers nearly all outliers.
};

/// Stage 8. Says what sets each group and each row apart. Reads `table` once to count the rules'
/// matches, unless `sample` holds all of it.
Causes find_causes(const Table& table, const RowSample& sample, const JudgedOutliers& judged,
                   const Context& context);

}  // namespace lpexplain
