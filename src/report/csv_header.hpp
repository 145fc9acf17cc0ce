// The lines of a CSV file of outliers, around the fields that differ by command.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/explanation.hpp"

namespace lpexplain {

/// The row and its labels, `middle_names`, its shown pair and figures, then `value_names` and the
/// table's categories. Scripts rely on the others, so a value with one of their names gets "_input"
/// after it.
std::string csv_header(const TableInfo& table, const std::vector<std::string>& middle_names,
                       std::vector<std::string> value_names);

/// One row of some numbers and some categories.
struct RowValues {
  const Matrix<double>& numbers;
  std::span<const CategoryCells> categories;
  std::size_t row;
};

/// A line under that header. `middle_fields` are escaped already.
std::string csv_line(const TableInfo& table, std::span<const std::string> features,
                     const Outlier& outlier, std::initializer_list<std::string> middle_fields,
                     const RowValues& values);

std::string csv_figure(std::optional<double> value);

}  // namespace lpexplain
