#include "io/csv/layout.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/ascii.hpp"
#include "base/lists.hpp"
#include "io/bytes/lines.hpp"
#include "io/cells/simd.hpp"
#include "io/csv/footers.hpp"
#include "io/csv/header.hpp"
#include "io/csv/names.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// How well a delimiter cuts `rows`: into values, or failing that into rows of one width.
double delimiter_merit(std::span<const HeadRow> rows, const CellReader& reader) {
  constexpr std::size_t rows_read = 8;
  const std::span<const HeadRow> body = rows.last((rows.size() + 1) / 2);
  // The spaces of "2 days 03:10:00" part no cells.
  if (usual_width(body).first < 2 ||
      reader.read(body.back().split.text, {}).clue == Clue::pandas_days)
    return 0;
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

/// Whether `\"` stands for a quotation mark, as R and MySQL write it, and does not end a Windows
/// path. The rows round the first one come out more regular in the right reading.
bool escapes_with_backslashes(const Text& text, Dialect dialect) {
  const auto chunk = std::ranges::find_if(text.chunks, &Chunk::has_escaped_quote);
  if (chunk == text.chunks.end() || dialect.quote != '"') return false;
  const std::string bytes =
      text.bytes.read((chunk - text.chunks.begin()) * chunk_bytes, 2 * chunk_bytes);
  constexpr std::size_t lead = 2000;
  const std::size_t first = bytes.find("\\\"");
  const std::size_t start = first < lead ? 0 : bytes.rfind(dialect.newline, first - lead) + 1;
  const auto regular_rows = [&](bool backslashes) {
    dialect.backslashes = backslashes;
    std::map<std::size_t, std::size_t> of_width;
    SplitScratch scratch;
    std::vector<std::string_view> cells;
    std::size_t most = 0;
    for (RowSplitter rows(std::string_view(bytes).substr(start), dialect, 1, scratch); !rows.done();
         cells.clear()) {
      if (const SplitRow row = rows.next(cells); !row.stray_quote)
        most = std::max(most, ++of_width[row.cells]);
    }
    return most;
  };
  return regular_rows(true) > regular_rows(false);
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

void note_heading(std::span<const HeadRow> rows, const Heading& heading,
                  const FormatOptions& options, std::vector<Note>& notes) {
  const auto note = [&](std::string text) {
    notes.push_back({Note::Level::info, std::move(text)});
  };
  const std::size_t top = heading.header.value_or(heading.first_data);
  if (top > 0 && !contains(heading.helpers, top - 1))
    note(fmt::format("The table starts on line {}.", rows[top].split.line));
  if (!heading.header && !options.header && options.names.empty()) {
    note("No header was found, so the columns are x0, x1, ... (--header overrules that).");
  }
  for (std::size_t row = top + 1; row < heading.first_data; ++row) {
    if (!contains(heading.helpers, row))
      note(fmt::format("Line {} is passed over as units.", rows[row].split.line));
  }
  for (const std::size_t row : heading.helpers)
    note(fmt::format("Line {} completes the names of line {}.", rows[row].split.line,
                     rows[top].split.line));
}

}  // namespace

Layout find_layout(const Text& text, const FormatOptions& options,
                   std::optional<std::size_t> sheet_width) {
  const CellReader reader(options);
  Layout layout{.begin = text.start,
                .end = text.bytes.size(),
                .is_sheet = sheet_width.has_value(),
                .may_have_sums = true,
                .notes = text.notes};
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
  layout.decimal = options.decimal.value_or(dialect.delimiter == ';' ? ',' : '.');
  dialect.backslashes = escapes_with_backslashes(text, dialect);
  const std::vector<HeadRow> rows = split_head(head, dialect, layout.first_line);
  if (rows.empty()) refuse("it is empty");

  const Heading heading = find_heading(rows, reader, options.header);
  const auto data = std::span(rows).subspan(heading.first_data);
  layout.has_values = heading.has_values;
  if (heading.header) {
    take_names(rows[*heading.header], heading.names, data, options, layout);
    if (!layout.is_sheet && !heading.helpers.empty())
      layout.in_pandas = pandas_levels(rows, heading);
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
    // pandas leaves a row empty below a header of several.
    const bool closes_gap = !heading.helpers.empty() && !data.empty();
    const std::string_view passed = std::string_view(head).substr(
        0, closes_gap ? data.front().split.text.data() - head.data()
                      : above.data() - head.data() + above.size() + 1);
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
