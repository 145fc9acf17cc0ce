// Some rows, kept as a matrix of numbers and the cells of each category.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "data/row_sample.hpp"

namespace lpexplain {

/// `values` is rows x features, and the categories' columns follow those.
inline bool has_value(const Matrix<double>& values, std::span<const CategoryCells> categories,
                      std::size_t row, ColumnNumber column) {
  return column < values.columns()
             ? !std::isnan(values(row, column))
             : categories[column - values.columns()].codes[row] != CategoryCells::missing;
}

/// The same `rows` of every category.
inline std::vector<CategoryCells> pick_in_each(std::span<const CategoryCells> categories,
                                               std::span<const std::size_t> rows) {
  std::vector<CategoryCells> picked;
  picked.reserve(categories.size());
  for (const CategoryCells& cells : categories) picked.push_back(pick_cells(cells, rows));
  return picked;
}

}  // namespace lpexplain
