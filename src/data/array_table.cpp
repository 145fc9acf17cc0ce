#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "base/progress.hpp"
#include "base/threads.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t cells_per_batch = std::size_t{1} << 18;
constexpr std::size_t rows_per_task = 1024;

}  // namespace

ArrayTable::ArrayTable(ArrayView array, std::vector<std::string> names) : array_(array) {
  if (names.empty()) {
    for (std::size_t column = 0; column < array.columns; ++column) {
      names.push_back(fmt::format("x{}", column));
    }
  }
  if (names.size() != array.columns) {
    throw InputError(
        fmt::format("{} names were given for {} columns", names.size(), array.columns));
  }
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (!seen.insert(name).second) {
      throw InputError(fmt::format("the column name \"{}\" was given twice", name));
    }
  }
  info_.rows = static_cast<RowNumber>(array.rows);
  info_.features = std::move(names);
}

ArrayTable::ArrayTable(const Matrix<double>& matrix, std::vector<std::string> names)
    : ArrayTable({.data = matrix.cells().data(),
                  .rows = matrix.rows(),
                  .columns = matrix.columns(),
                  .row_step = static_cast<std::ptrdiff_t>(matrix.columns())},
                 std::move(names)) {}

double ArrayTable::cell(std::size_t row, std::size_t column) const {
  const double value = array_.data[static_cast<std::ptrdiff_t>(row) * array_.row_step +
                                   static_cast<std::ptrdiff_t>(column) * array_.column_step];
  return std::isfinite(value) ? value : std::numeric_limits<double>::quiet_NaN();
}

void ArrayTable::scan(const Context& context, std::span<const std::size_t> features,
                      const Visitor& visit) const {
  const std::size_t height = std::min(
      array_.rows,
      std::max(rows_per_task, cells_per_batch / std::max<std::size_t>(features.size(), 1)));
  Matrix<double> columns(features.size(), height);
  for (std::size_t first = 0; first < array_.rows; first += height) {
    check_stop(context);
    Batch batch;
    batch.first_row = static_cast<RowNumber>(first);
    batch.rows = std::min(height, array_.rows - first);
    parallel_blocks(batch.rows, rows_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = 0; k < features.size(); ++k) {
        for (std::size_t row = begin; row < end; ++row) {
          columns(k, row) = cell(first + row, features[k]);
        }
      }
    });
    for (std::size_t k = 0; k < features.size(); ++k) {
      batch.columns.emplace_back(columns.row(k).first(batch.rows));
    }
    visit(batch);
  }
}

Matrix<double> ArrayTable::fetch(const Context& /*context*/,
                                 std::span<const RowNumber> rows) const {
  Matrix<double> values(rows.size(), array_.columns);
  parallel_blocks(rows.size(), rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; ++k) {
      for (std::size_t column = 0; column < array_.columns; ++column) {
        values(k, column) = cell(static_cast<std::size_t>(rows[k]), column);
      }
    }
  });
  return values;
}

}  // namespace lpexplain
