#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct RecordsInfo {
  std::vector<std::string> columns;  ///< Names are distinct and valid UTF-8.
  std::vector<Note> notes;
};

/// Consecutive rows of text. Valid during the call that it is passed to.
struct RecordBatch {
  RowNumber first_row = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// Row by row. Valid UTF-8, without the quotes and spaces round them.
  std::span<const std::string_view> cells;
  /// Where each row starts in the file, from 1. Empty if the format has no lines.
  std::span<const RowNumber> lines;
  /// Memory that holds most of the cells, for reading them in bulk. May be empty.
  std::string_view text;

  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    return cells[row * columns + column];
  }
};

/// Rows of text cells that can be read more than once, for categories and free text.
/// `read_records` opens a file as such.
class Records {
 public:
  /// Takes several batches at once, in row order, so that it can give each to a thread. The cuts
  /// between batches are the same at any thread count; how many come at once is not.
  using Visitor = std::function<void(std::span<const RecordBatch>)>;

  virtual ~Records() = default;

  [[nodiscard]] virtual const RecordsInfo& info() const = 0;

  /// Shows `visit` every row, in row order, on the calling thread.
  virtual void scan(const Context& context, const Visitor& visit) const = 0;

  /// Whether `cell` stands for no value. Safe on any thread.
  [[nodiscard]] virtual bool is_missing(std::string_view cell) const = 0;

  /// `cell` as `column` spells numbers; a time of day is in hours. Empty unless it is a finite
  /// number that is not missing. For telling what a column holds: the first rows alone say what
  /// 1,234 means. Safe on any thread.
  [[nodiscard]] virtual std::optional<double> number(std::size_t column,
                                                     std::string_view cell) const = 0;

  /// `number` of every cell in `columns`, column by column, with NaN for none. Here the whole
  /// table says what 1,234 means, and InputError is thrown if it does not. Safe on any thread.
  virtual void read_numbers(const RecordBatch& batch, std::span<const std::size_t> columns,
                            double* values) const {
    for (const std::size_t column : columns) {
      for (std::size_t row = 0; row < batch.rows; ++row) {
        *values++ = number(column, batch.cell(row, column))
                        .value_or(std::numeric_limits<double>::quiet_NaN());
      }
    }
  }

  /// Empties the cells that are missing. Safe on any thread.
  virtual void clear_missing(std::span<std::string_view> cells) const {
    for (std::string_view& cell : cells) {
      if (is_missing(cell)) cell = {};
    }
  }

 protected:
  Records() = default;
  Records(const Records&) = default;
  Records(Records&&) = default;
  Records& operator=(const Records&) = default;
  Records& operator=(Records&&) = default;
};

}  // namespace lpexplain
