#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "io/cells/cell.hpp"
#include "io/cells/simd.hpp"
#include "io/source/source.hpp"
#include "io/table/profile.hpp"

namespace lpexplain::io {

/// A column, read as values of one kind. Cells of any other kind are missing.
struct Field {
  std::size_t column = 0;
  Kind kind = Kind::number;
};

/// Turns blocks into values, with a spelling for each column. Safe on any thread.
class BlockParser {
 public:
  BlockParser(const FormatOptions& options, std::size_t columns)
      : spellings(columns), reader_(options) {}

  [[nodiscard]] double value(const Block& block, std::size_t row, Field field) const;

  /// Writes each field's values `stride` after those of the last.
  void read(const Block& block, std::span<const Field> fields, double* values,
            std::size_t stride) const;

  /// Profiles the first `rows` rows, and writes their values of any kind, column by column.
  void profile(const Block& block, std::size_t rows, double* values,
               std::vector<Profile>& profiles) const;

  std::vector<Spelling> spellings;

 private:
  [[nodiscard]] Cell cell(const Block& block, std::size_t row, std::size_t column) const;
  /// The quick reading: plain numbers get their values, and all else NaN.
  void read_plain(const Block& block, std::size_t rows,
                  std::span<const DecimalColumn> columns) const;
  /// Reads what `read_plain` left, and sums the column up.
  [[nodiscard]] Profile complete(const Block& block, std::size_t column,
                                 std::span<double> values) const;

  CellReader reader_;
};

}  // namespace lpexplain::io
