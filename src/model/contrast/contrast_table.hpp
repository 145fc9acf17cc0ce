#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/predicate.hpp"
#include "data/row_sample.hpp"

namespace lpexplain {

/// A sample's outliers, and after them its ordinary rows, column by column.
class ContrastTable {
 public:
  /// `columns` ascend, and may be of either type. `sample` must outlive this.
  ContrastTable(const RowSample& sample, std::vector<ColumnNumber> columns);
  ContrastTable(const ContrastTable&) = delete;
  ContrastTable& operator=(const ContrastTable&) = delete;

  [[nodiscard]] const std::vector<ColumnNumber>& columns() const { return columns_; }
  [[nodiscard]] const ColumnViews& views() const { return views_; }

  [[nodiscard]] std::size_t rows() const { return views_.rows; }
  [[nodiscard]] std::size_t outliers() const { return outliers_; }
  [[nodiscard]] std::size_t ordinary() const { return rows() - outliers_; }
  [[nodiscard]] Indices ordinary_rows() const { return count_from(outliers_, rows()); }

 private:
  std::vector<ColumnNumber> columns_;
  std::size_t outliers_;
  Matrix<double> cells_;
  ColumnViews views_;
};

}  // namespace lpexplain
