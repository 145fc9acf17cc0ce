#include "io/csv/layout.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/ascii.hpp"
#include "base/number_text.hpp"
#include "io/bytes/lines.hpp"
#include "io/cells/simd.hpp"
#include "io/csv/header.hpp"
#include "io/source/limits.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

constexpr std::size_t head_rows = 200;

std::vector<HeadRow> split_head(std::string_view head, Dialect dialect, RowNumber first_line) {
  constexpr std::size_t most_cells = 5 * max_columns;
  SplitScratch scratch;
  RowSplitter splitter(head, dialect, first_line, scratch);
  std::vector<HeadRow> rows;
  std::vector<std::string_view> cells;
  for (std::size_t kept = 0; !splitter.done() && rows.size() < head_rows && kept < most_cells;) {
    cells.clear();
    const SplitRow split = splitter.next(cells);
    if (std::all_of(cells.begin(), cells.end(), [](auto cell) { return cell.empty(); })) continue;
    rows.push_back({split, {cells.begin(), cells.end()}});
    kept += cells.size();
  }
  return rows;
}

/// The most common number of cells, and how many rows have it.
std::pair<std::size_t, std::size_t> usual_width(std::span<const HeadRow> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const HeadRow& row : rows) ++counts[row.cells.size()];
  std::pair<std::size_t, std::size_t> usual;
  for (const auto& [width, count] : counts) {
    if (count >= usual.second) usual = {width, count};
  }
  return usual;
}

/// How well a delimiter cuts `rows`: into values, or failing that into rows of one width.
double delimiter_merit(std::span<const HeadRow> rows, const CellReader& reader) {
  constexpr std::size_t rows_read = 8;
  const std::span<const HeadRow> body = rows.last((rows.size() + 1) / 2);
  if (usual_width(body).first < 2) return 0;
  double cells = 0;
  double words = 0;
  for (const HeadRow& row : body.last(std::min(body.size(), rows_read))) {
    for (const std::string& cell : row.cells) {
      cells += 1;
      words += reader.read(cell, {}).form == CellForm::word ? 1 : 0;
    }
  }
  const double even =
      static_cast<double>(usual_width(rows).second) / static_cast<double>(rows.size());
  return even + (1 - words / cells) / 2;
}

char find_delimiter(std::string_view head, Dialect dialect, const CellReader& reader) {
  char best = ',';
  double best_merit = 0;
  // Commas and spaces also occur inside cells, so they must do better than the others to win.
  for (const auto& [delimiter, handicap] :
       {std::pair{'\t', 0.0}, {';', 0.0}, {'|', 0.0}, {',', 0.1}, {' ', 0.6}}) {
    if (head.find(delimiter) == std::string_view::npos) continue;
    dialect.delimiter = delimiter;
    const double merit = delimiter_merit(split_head(head, dialect, 1), reader) - handicap;
    if (merit > best_merit) std::tie(best, best_merit) = std::pair(delimiter, merit);
  }
  return best;
}

/// Single quotes, if they enclose cells and double ones never occur.
char find_quote(std::string_view head, Dialect dialect) {
  if (head.find('"') != std::string_view::npos || head.find('\'') == std::string_view::npos)
    return '"';
  const std::vector<HeadRow> rows = split_head(head, dialect, 1);
  const auto has_quoted_cell = [](const HeadRow& row) {
    return std::any_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
      return cell.size() >= 2 && cell.front() == '\'' && cell.back() == '\'';
    });
  };
  return 2 * std::count_if(rows.begin(), rows.end(), has_quoted_cell) > std::ssize(rows) ? '\''
                                                                                         : '"';
}

/// R writes no name over its row names.
bool lacks_row_names(const std::vector<std::string>& names, std::span<const HeadRow> data) {
  std::set<std::string_view> seen;
  return data.size() > 1 &&
         std::all_of(data.begin(), data.end(),
                     [&](const HeadRow& row) {
                       return row.cells.size() == names.size() + 1 &&
                              seen.insert(row.cells.front()).second;
                     }) &&
         std::any_of(data.begin(), data.end(),
                     [&](const HeadRow& row) { return row.extent() > names.size(); });
}

void take_names(const HeadRow& header, std::span<const HeadRow> data, bool is_sheet,
                Layout& layout) {
  std::vector<std::string>& names = layout.names;
  names = header.cells;
  const std::size_t width = data.empty() ? names.size() : usual_width(data).first;
  // NumPy writes its header as a comment.
  if (names.front().starts_with("# ")) names.front().erase(0, 2);
  if (names.front() == "#" && names.size() == width + 1 && layout.dialect.delimiter == ' ') {
    names.erase(names.begin());
  }
  if (!is_sheet && lacks_row_names(names, data)) {
    names.emplace(names.begin());
    layout.notes.push_back(
        {Note::Level::info,
         "The header is one name short, so the first column is taken to hold row names."});
  }
  if (layout.dialect.delimiter == ' ' && names.size() > width) {
    refuse(
        "line {} has {} for {}; put quotes round names with spaces, or give --skip-lines and "
        "--names",
        header.split.line, count_text(std::ssize(names), "name"),
        count_text(static_cast<RowNumber>(width), "column"));
  }
  layout.full_row = HeadRow{{}, names}.extent();
}

/// Whether only a CSV writer would have quoted these rows so.
bool quotes_look_deliberate(std::span<const HeadRow> rows, char delimiter) {
  const auto needs_quotes = [&](const HeadRow& row) {
    return !row.split.spans_lines &&
           std::any_of(row.cells.begin(), row.cells.end(), [&](const std::string& cell) {
             return cell.find(delimiter) != std::string::npos;
           });
  };
  return std::any_of(rows.begin(), rows.end(), needs_quotes);
}

/// A total, or a remark such as "End of report".
bool is_footer(const HeadRow& row, std::size_t width, const CellReader& reader) {
  const std::string first = to_lower(*std::find_if(
      row.cells.begin(), row.cells.end(), [](const std::string& cell) { return !cell.empty(); }));
  if (reader.read(first, {}).form != CellForm::word) return false;
  if (row.filled() == 1 && width > 2) {
    // A lone word, or part of a date, might be a row that was cut off.
    const auto letters = std::count_if(first.begin(), first.end(), is_letter);
    return letters == 0 ? std::none_of(first.begin(), first.end(), is_digit)
                        : letters > 2 && first.find(' ') != std::string::npos;
  }
  const std::string_view word = std::string_view(first).substr(0, first.find(':'));
  const bool has_number = std::any_of(row.cells.begin(), row.cells.end(), [&](const auto& cell) {
    return reader.read(cell, {}).form == CellForm::number;
  });
  const auto summaries = {"total", "totals", "grand total", "sum", "mean", "average"};
  return has_number && std::find(summaries.begin(), summaries.end(), word) != summaries.end();
}

/// Moves the end of `layout` up past any footers. `data` shows what is usual.
void drop_footers(const Bytes& bytes, std::span<const HeadRow> data, const CellReader& reader,
                  Layout& layout) {
  constexpr std::size_t tail_bytes = std::size_t{1} << 14;
  const std::size_t width = layout.names.size();
  const auto early = data.first(data.size() / 2);
  if (std::any_of(early.begin(), early.end(),
                  [&](const auto& row) { return is_footer(row, width, reader); })) {
    return;
  }
  const std::uint64_t start =
      std::max(layout.begin, layout.end - std::min<std::uint64_t>(layout.end, tail_bytes));
  const std::string tail = bytes.read(start, tail_bytes);
  for (std::string_view rest = tail;;) {
    const std::size_t cut = rest.rfind(layout.dialect.newline);
    if (cut == std::string_view::npos) return;
    const std::string_view line = rest.substr(cut + 1);
    rest = rest.substr(0, cut);
    const std::vector<HeadRow> rows = split_head(line, layout.dialect, 1);
    if (rows.empty()) continue;
    const bool ends_quoted_cell = simd().count_bytes(line, layout.dialect.quote) % 2 == 1;
    if (ends_quoted_cell || !is_footer(rows.front(), width, reader)) return;
    layout.end = start + cut + 1;
    layout.notes.push_back(
        {Note::Level::info, fmt::format("The footer {} is passed over.", cite(trim(line)))});
  }
}

void note_heading(std::span<const HeadRow> rows, const Heading& heading,
                  const FormatOptions& options, std::vector<Note>& notes) {
  const auto note = [&](std::string text) {
    notes.push_back({Note::Level::info, std::move(text)});
  };
  const std::size_t top = heading.header.value_or(heading.first_data);
  if (top > 0) note(fmt::format("The table starts on line {}.", rows[top].split.line));
  if (!heading.header && !options.header && options.names.empty()) {
    note("No header was found, so the columns are x0, x1, ... (--header overrules that).");
  }
  for (std::size_t row = top + 1; row < heading.first_data; ++row) {
    note(fmt::format("Line {} is passed over as units.", rows[row].split.line));
  }
}

}  // namespace

Layout find_layout(const Text& text, const FormatOptions& options,
                   std::optional<std::size_t> sheet_width) {
  const CellReader reader(options);
  Layout layout{.begin = text.start, .end = text.bytes.size(), .notes = text.notes};
  Dialect& dialect = layout.dialect;
  for_each_line(text.bytes, text.start, [&](std::string_view line, RowNumber number) {
    if (static_cast<std::size_t>(number) > options.skip_lines && !trim(line).empty()) return false;
    layout.begin += line.size();
    layout.first_line = number + 1;
    return true;
  });

  const std::string head = read_lines(text.bytes, layout.begin, layout.first_line);
  dialect.newline = find_newline(head);
  dialect.quote = options.quote.value_or('"');
  dialect.delimiter =
      options.delimiter ? *options.delimiter : find_delimiter(head, dialect, reader);
  if (!options.quote) dialect.quote = find_quote(head, dialect);
  const std::vector<HeadRow> rows = split_head(head, dialect, layout.first_line);
  if (rows.empty()) refuse("it is empty");

  const Heading heading = find_heading(rows, reader, options.header);
  const auto data = std::span(rows).subspan(heading.first_data);
  if (heading.header) {
    take_names(rows[*heading.header], data, sheet_width.has_value(), layout);
  } else {
    layout.names.resize(layout.full_row = usual_width(data).first);
  }
  if (sheet_width) {
    layout.names.resize(*sheet_width);
    layout.full_row = 0;
  }
  note_heading(rows, heading, options, layout.notes);

  if (heading.first_data > 0) {
    const std::string_view above = rows[heading.first_data - 1].split.text;
    const std::string_view passed =
        std::string_view(head).substr(0, above.data() - head.data() + above.size() + 1);
    layout.begin += passed.size();
    layout.first_line += static_cast<RowNumber>(simd().count_bytes(passed, dialect.newline));
  }
  // With two columns, a long quoted text too easily looks like two rows.
  layout.trust_quotes = options.quote || (layout.names.size() <= 2 &&
                                          quotes_look_deliberate(data, dialect.delimiter));
  drop_footers(text.bytes, data, reader, layout);
  return layout;
}

}  // namespace lpexplain::io
