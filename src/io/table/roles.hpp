#pragma once

// Which columns are features, which label the rows, and which are left out.

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/table/reader.hpp"

namespace lpexplain::io {

/// A column that says when each row happened.
struct Clock {
  Field field;
  double seconds_per_unit = 1;
  double origin = 0;  ///< The value that stands for 1970-01-01.
};

struct Roles {
  std::vector<Field> features;
  std::optional<std::size_t> id;
  std::vector<Clock> clocks;  ///< A row's time is their sum: a date, and perhaps a time of day.
  TableInfo info;
};

/// `reserved` are the columns that chose the outliers, each with its reason for being skipped.
Roles assign_roles(const TableReader& reader, const ColumnOptions& options,
                   const std::map<std::size_t, std::string>& reserved);

/// Throws InputError if `field` has cells that could mean two things.
void require_settled(const TableReader& reader, Field field);

}  // namespace lpexplain::io
