#include "io/csv/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "base/number_text.hpp"
#include "data/column_names.hpp"
#include "data/doubt.hpp"
#include "data/rule_text.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// The header's cells with the blanks that splitting takes off.
std::vector<std::string> padded_cells(const HeadRow& header, Dialect dialect) {
  if (!header.split.padded || dialect.delimiter == ' ') return header.cells;
  const std::string_view line = header.split.text;
  const auto is_blank = [&](char c) { return (c == ' ' || c == '\t') && c != dialect.delimiter; };
  SplitScratch scratch;
  std::vector<std::string_view> cells;
  RowSplitter(line, dialect, 1, scratch).next(cells);
  std::vector<std::string> padded;
  for (const std::string_view cell : cells) {
    const char *begin = cell.begin(), *end = cell.end();
    if (!std::less()(begin, line.begin()) && !std::less()(line.end(), end)) {
      while (begin != line.begin() && is_blank(begin[-1])) --begin;
      while (end != line.end() && is_blank(*end)) ++end;
    }
    padded.emplace_back(begin, end);
  }
  return padded;
}

/// NumPy writes its header as a comment. But # also means "number", as in "# of orders".
bool is_numpy_comment(const HeadRow& header, std::span<const HeadRow> data, const Layout& layout) {
  if (layout.is_sheet || !header.split.text.starts_with("# ")) return false;
  constexpr std::size_t numpy_digits = 20;  // It writes %.18e unless it is told otherwise.
  const std::string_view cell = data.empty() ? "" : std::string_view(data.front().cells.front());
  if (cell.size() > numpy_digits && cell[cell.size() - 4] == 'e') return true;
  const auto has_sign = [](const std::string& name) { return name.starts_with('#'); };
  const std::string first = to_lower(header.cells.front());
  const bool plural = first.ends_with('s') && !first.ends_with("ss") && !first.ends_with("us");
  const bool phrase = first.find(' ', 2) != std::string::npos && layout.dialect.delimiter != ' ' &&
                      first.find_first_of("([") == std::string::npos;
  return !first.starts_with("# of ") && !phrase && !plural && !first.ends_with("ed") &&
         std::ranges::count_if(header.cells, has_sign) == 1;
}

bool lacks_a_name(std::size_t names, std::span<const HeadRow> data) {
  const auto is_longer = [&](const HeadRow& row) { return row.cells.size() == names + 1; };
  const auto fills_more = [&](const HeadRow& row) { return row.extent() > names; };
  return data.size() > 1 && std::ranges::all_of(data, is_longer) &&
         std::ranges::any_of(data, fills_more);
}

/// R writes no name over its row names: quoted numbers, a count, or words that all differ.
bool starts_with_row_names(const std::string& first_name, std::span<const HeadRow> data,
                           char quote) {
  std::set<std::string_view> seen;
  bool counts = true;
  for (const HeadRow& row : data) {
    if (!seen.insert(row.cells.front()).second) return false;
    counts &= row.cells.front() ==
              std::to_string(seen.size() - (data.front().cells.front() == "0" ? 1 : 0));
  }
  const std::optional<Cell> number = read_number(data.front().cells.front(), '.');
  const std::string_view line = data.front().split.text;
  if (number && line.starts_with(quote) && !line.ends_with(quote)) return true;
  const bool names_rows = names_id(first_name) || names_sequence(first_name) ||
                          names_date(first_name) || names_time(first_name) ||
                          same_letters(first_name, "name");
  const bool quoted_count = counts && line.starts_with(quote);
  return quoted_count || (!names_rows && (counts || !number));
}

}  // namespace

void take_names(const HeadRow& header, std::vector<std::string> names,
                std::span<const HeadRow> data, const FormatOptions& options, Layout& layout) {
  const Dialect dialect = layout.dialect;
  const std::size_t width = data.empty() ? names.size() : usual_width(data).first;
  layout.written = padded_cells(header, dialect);
  if (names.front().starts_with("# ") && is_numpy_comment(header, data, layout))
    names.front().erase(0, 2);
  if (names.front() == "#" && names.size() == width + 1 && dialect.delimiter == ' ') {
    names.erase(names.begin());
    layout.written.clear();
  }
  if (!layout.is_sheet && lacks_a_name(names.size(), data)) {
    if (!options.names.empty()) {
      names.emplace_back();
    } else if (starts_with_row_names(names.front(), data, dialect.quote)) {
      names.emplace(names.begin());
      layout.written.emplace(layout.written.begin());
      layout.notes.push_back(
          {Note::Level::info,
           "The header is one name short, so the first column is taken to hold row names."});
    } else {
      Doubt{fmt::format("line {} has {} for {}, and the first or the last could be the one without",
                        header.split.line, count_text(std::ssize(names), "name"),
                        count_text(static_cast<RowNumber>(width), "column")),
            "--names with a name for each"}
          .refuse();
    }
  }
  if (dialect.delimiter == ' ' && names.size() > width) {
    refuse(
        "line {} has {} for {}; put quotes round names with spaces, or give --skip-lines and "
        "--names",
        header.split.line, count_text(std::ssize(names), "name"),
        count_text(static_cast<RowNumber>(width), "column"));
  }
  layout.full_row = HeadRow{{}, names}.extent();
  layout.names = std::move(names);
}

std::vector<std::string> pandas_levels(std::span<const HeadRow> rows, const Heading& heading) {
  const auto levels =
      rows.first(heading.index_names.value_or(heading.first_data)).subspan(heading.top_level);
  std::vector<std::string> columns;
  for (std::size_t k = 0; k < heading.names.size(); ++k) {
    if (heading.index_names && k < rows[*heading.index_names].extent()) {
      columns.push_back(fmt::format("df.index.get_level_values({}).to_series(index=df.index)", k));
      continue;
    }
    std::vector<std::string> parts;
    for (const HeadRow& level : levels) {
      const bool named = k < level.cells.size() && !level.cells[k].empty();
      parts.push_back(python_string(named ? level.cells[k]
                                          : fmt::format("Unnamed: {}_level_{}", k, parts.size())));
    }
    columns.push_back(fmt::format("df[{}]", fmt::join(parts, ", ")));
  }
  return columns;
}

}  // namespace lpexplain::io
