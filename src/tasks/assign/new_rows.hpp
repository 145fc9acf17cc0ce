#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "data/predicate.hpp"
#include "data/row_cells.hpp"
#include "lpexplain/assign.hpp"
#include "tasks/assign/spellings.hpp"

namespace lpexplain {

/// Some rows of a new table, in a model's columns. One that the table lacks is missing throughout.
class NewRows {
 public:
  /// Throws InputError if `table` lacks a column that the model needs. It takes up to `capacity`
  /// rows at a time.
  NewRows(const ExplanationModel& model, const TableInfo& table, std::size_t capacity);

  /// What to ask of the table's scan.
  [[nodiscard]] const std::vector<ColumnNumber>& scanned() const { return scanned_; }

  /// Puts the numbers of some rows of such a scan at `place`.
  void add(const Batch& batch, std::size_t first, std::size_t count, std::size_t place);
  /// Takes the same `count` rows' cells in each of the table's categories.
  void finish(std::size_t count, std::vector<CategoryCells> cells);

  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] const ColumnViews& views() const { return views_; }
  [[nodiscard]] bool has_gaps(ColumnNumber column) const { return has_gaps_[column] != 0; }
  [[nodiscard]] bool is_complete() const { return is_complete_; }
  [[nodiscard]] bool has(std::size_t row, ColumnNumber column) const {
    return has_value(values_, cells_, row, column);
  }
  [[nodiscard]] bool can_draw(std::size_t row, FeaturePair pair) const {
    return has(row, pair.first) && has(row, pair.second);
  }
  /// Rows x features.
  [[nodiscard]] const Matrix<double>& values() const { return values_; }

 private:
  std::vector<ColumnNumber> scanned_;
  std::vector<std::size_t> scanned_features_;           ///< The model's, for each of those.
  std::vector<std::optional<std::size_t>> categories_;  ///< The table's, for each of the model's.
  std::vector<KnownSpellings> spellings_;
  Matrix<double> columns_, values_;
  std::vector<CategoryCells> cells_;
  std::vector<std::uint8_t> has_gaps_;  ///< For each column.
  bool is_complete_ = true;
  Batch batch_;
  ColumnViews views_;
};

}  // namespace lpexplain
