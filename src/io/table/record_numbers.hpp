#pragma once

#include <oneapi/tbb/collaborative_call_once.h>

#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/table/reader.hpp"
#include "lpexplain/records.hpp"

namespace lpexplain::io {

/// Reads the numbers of records as a table would, but without a pass beforehand. The first block
/// shows most columns' decimal marks. Only a cell that it leaves in doubt has the file surveyed.
/// Safe on any thread.
class RecordNumbers {
 public:
  RecordNumbers(std::shared_ptr<const Source> source, const FormatOptions& options);

  /// As Records::number and Records::read_numbers.
  [[nodiscard]] std::optional<double> guess(std::size_t column, std::string_view text) const;
  void read(const RecordBatch& batch, std::span<const std::size_t> columns, double* values) const;

 private:
  [[nodiscard]] double value_of(std::size_t column, const Cell& cell) const;
  [[nodiscard]] double read_cell(std::size_t column, std::string_view text) const;
  /// The column's decimal mark, or '\0' for as long as that is in doubt.
  [[nodiscard]] char known_decimal(std::size_t column) const;
  [[nodiscard]] const TableReader& survey() const;

  std::shared_ptr<const Source> source_;
  FormatOptions options_;
  CellReader reader_;
  std::vector<ColumnSpelling> guesses_;
  mutable tbb::collaborative_once_flag surveying_;
  mutable std::unique_ptr<TableReader> survey_;
  mutable std::atomic<bool> surveyed_ = false;
};

}  // namespace lpexplain::io
