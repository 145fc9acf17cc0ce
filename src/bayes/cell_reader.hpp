#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/bayes.hpp"
#include "lpexplain/records.hpp"

namespace lpexplain {

/// The cells of numeric columns that held something else, and so counted as missing.
class StrayCells {
 public:
  void add(const RecordBatch& batch, std::size_t row, std::size_t column);
  void add(const StrayCells& other);

  /// One warning for each such column, with its first stray cell.
  void append_notes(std::span<const std::string> names, std::vector<Note>& notes) const;

 private:
  struct OfColumn {
    std::int64_t count = 0;
    RowNumber first_row = 0;
    std::string first;  ///< The cell and its place, in words.
  };

  void add(std::size_t column, const OfColumn& more);

  std::map<std::size_t, OfColumn> columns_;
};

/// Turns rows of text into a classifier's cells.
class CellReader {
 public:
  /// Matches `columns` to those of `records` by name. Throws InputError if one is absent.
  CellReader(const Records& records, std::span<const BayesColumn> columns);

  /// How many rows to `read` at once so that they stay in the cache.
  [[nodiscard]] std::size_t rows_at_once() const;

  /// Makes `cells` those of `rows`. They are valid as long as the batch.
  void read(const RecordBatch& batch, std::span<const std::size_t> rows, Matrix<Cell>& cells,
            StrayCells& strays) const;

 private:
  struct Source {
    std::size_t column;
    ColumnKind kind;
  };

  const Records& records_;
  std::vector<Source> sources_;
};

}  // namespace lpexplain
