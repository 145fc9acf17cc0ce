#include "io/outliers/row_list.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/ascii.hpp"
#include "io/bytes/decode.hpp"
#include "io/bytes/lines.hpp"
#include "io/cells/cell.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {

Outliers read_row_list(Bytes bytes, RowNumber table_rows, const Context& context) {
  constexpr std::string_view separators = " \t\r\n,;[]\"";
  const Text text = decode(std::move(bytes), "", context);
  Outliers outliers;
  bool may_be_heading = true;
  std::size_t lines_of_two = 0;
  std::size_t lines_filled = 0;
  for_each_line(text.bytes, text.start, [&](std::string_view line, RowNumber number) {
    line = line.substr(0, line.find('#'));
    const std::size_t before = outliers.rows.size();
    for (std::size_t at = 0;
         (at = line.find_first_not_of(separators, at)) != std::string_view::npos;) {
      const std::string_view word = line.substr(at, line.find_first_of(separators, at) - at);
      at += word.size();
      if (std::exchange(may_be_heading, false) && is_letter(word.front())) break;
      double row = 0;
      if (!read_plain_number(word, '.', row) || row != std::trunc(row))
        refuse("{} on line {} is no row number", cite(word), number);
      if (row < 0 || row >= static_cast<double>(table_rows)) {
        refuse("row {} on line {} is not in the table, whose rows count from 0 to {}", word, number,
               table_rows - 1);
      }
      outliers.rows.push_back(static_cast<RowNumber>(row));
    }
    lines_filled += outliers.rows.size() > before ? 1 : 0;
    lines_of_two += outliers.rows.size() == before + 2 ? 1 : 0;
    return true;
  });

  // Two slips that would otherwise read as valid lists.
  if (lines_of_two > 1 && lines_of_two + 1 >= lines_filled) {
    refuse("it has two columns; save the row numbers alone, without an index");
  }
  if (table_rows > 2 && std::ssize(outliers.rows) == table_rows &&
      *std::max_element(outliers.rows.begin(), outliers.rows.end()) <= 1) {
    refuse(
        "it holds a 0 or 1 for each row, not row numbers; put it in the table, and give --label");
  }
  return outliers;
}

}  // namespace lpexplain::io
