#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// Enough for 128 trees of 256 rows to share none.
inline constexpr std::size_t most_sampled_rows = 32'768;

/// All that the stages see of a table: the outliers, and the ordinary rows with the lowest
/// hash(seed, row). So the result does not depend on how the table is stored or cut up, and the
/// work does not grow with its length.
struct RowSample {
  Matrix<double> outliers;  ///< In row order, x features.
  Matrix<double> ordinary;  ///< In random order, x features.
  std::vector<RowNumber> ordinary_rows;
  /// For the outliers and then the rows of `ordinary`: how many of all those rows come earlier.
  std::vector<std::size_t> places;
  /// The outliers that a sample of all rows, drawn like `ordinary`, would hold.
  std::vector<std::size_t> sampled_outliers;
  /// For each of the table's categories: the outliers' cells, and then those of `ordinary`.
  std::vector<CategoryCells> categories;
  bool whole = false;  ///< Every row of the table is here.
};

/// The outliers' rows, ascending. Throws InputError unless they are in the table and leave it a
/// row.
std::vector<RowNumber> checked_rows(const Outliers& outliers, RowNumber table_rows);

/// The cells at `positions`, with a dictionary of their own.
CategoryCells pick_cells(const CategoryCells& cells, std::span<const std::size_t> positions);

/// The outliers' details. It reads the categories of the sample's ordinary rows in the same pass,
/// and puts all of them in `sample`.
RowDetails add_details(const Table& table, const std::vector<RowNumber>& outliers,
                       RowSample& sample, const Context& context);

/// `outliers` ascend, and lie within the table.
RowSample sample_rows(const Table& table, const std::vector<RowNumber>& outliers,
                      std::uint64_t seed, const Context& context,
                      std::size_t most = most_sampled_rows);

}  // namespace lpexplain
