#pragma once

// What changed between two sets of rows of one table.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/change.hpp"
#include "lpexplain/context.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// Which rows come after. All others come before.
struct Division {
  std::vector<RowNumber> after;    ///< In any order.
  std::vector<RowNumber> neither;  ///< But for these.
  std::string before_name = "before";
  std::string after_name = "after";
};

/// The rows that `chosen` names, against the others.
Division divide_by(const Outliers& chosen);

/// The rows from `time` on, against the earlier ones. It is a date such as "2024-01-08" or
/// "2024-01-08 15:30", or a number if the times are. Throws InputError if the table has no times.
Division divide_at(const Table& table, std::string_view time, const Context& context = {});

/// The rows from `first_after` on, against those above them.
Division divide_at_row(const Table& table, RowNumber first_after);

/// Of a table that was joined from two paths: the rows of the second, against those of the first.
Division divide_files(const Table& table);

struct ComparedSide {
  std::string name;
  RowNumber rows = 0;
  RowNumber sampled = 0;  ///< So many of them gave the figures.
};

/// What a page draws for one change.
struct ChangeView {
  /// Some rows of one side.
  struct Rows {
    std::vector<double> values;  ///< Without NaN. Empty for a share.
    std::vector<double> others;  ///< For a correlation: the other column, in the same rows.
    Trace trace;                 ///< Without points in a table that has no times.
  };
  /// A value of a category, and its share of each side.
  struct Share {
    std::string value;
    double before = 0, after = 0;
  };

  ColumnChange change;
  std::optional<std::size_t> group;  ///< A position in Changes::groups, if it shows only that part.
  Rows before, after;
  std::vector<Share> shares;  ///< Those that changed the most.
};

/// Rows a day.
struct Volume {
  double before = 0, after = 0;
  bool clear = false;  ///< It changed by a tenth or more, and beyond its usual ups and downs.
};

struct Comparison {
  TableInfo table;
  ComparedSide before, after;
  /// The rows were taken as a log, in which neighbours may be alike.
  bool in_order = false;
  Changes changes;
  std::vector<ChangeView> views;  ///< Of the first clear columns, and of each group.
  std::optional<Volume> volume;   ///< If the sides are two dated periods that do not overlap.
};

/// Ranks the columns by how they changed, and finds where. Of a large table it takes 50,000 rows
/// of each side. Throws InputError if a side has no rows.
Comparison compare(const Table& table, const Division& division, const Context& context = {});

}  // namespace lpexplain
