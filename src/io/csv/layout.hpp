#pragma once

// Where the table is in a file of text, judged from its first and last lines.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/bytes/decode.hpp"
#include "io/csv/split.hpp"
#include "lpexplain/read.hpp"

namespace lpexplain::io {

struct Layout {
  Dialect dialect;
  std::vector<std::string> names;      ///< One for each column; empty where the file gives none.
  std::vector<std::string> written;    ///< The header's cells as they stand there; or none.
  std::vector<std::string> in_pandas;  ///< As ColumnOrigin::pandas; or none.
  std::size_t full_row = 0;            ///< A row with fewer cells is short.
  std::uint64_t begin = 0;             ///< Of the data rows.
  std::uint64_t end = 0;
  RowNumber first_line = 1;
  /// A quoted cell may span lines even if each of them could be a row.
  bool trust_quotes = false;
  bool has_values = false;     ///< Some column holds numbers, so a row of words stands out.
  bool has_totals = false;     ///< Rows that are named as totals are such.
  bool is_sheet = false;       ///< A blank line is an empty row, and keeps its number.
  char decimal = '.';          ///< The likelier mark, before any column is read.
  bool may_have_sums = false;  ///< Its first or its last row may be the sum of the others.
  std::vector<Note> notes;
};

/// `sheet_width` is set for a spreadsheet, whose rows end at their last filled cell.
Layout find_layout(const Text& text, const FormatOptions& options,
                   std::optional<std::size_t> sheet_width);

}  // namespace lpexplain::io
