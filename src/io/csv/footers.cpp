#include "io/csv/footers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/ascii.hpp"
#include "base/lists.hpp"
#include "io/cells/simd.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// `word` is in lower case.
bool names_total(std::string_view word) {
  constexpr auto totals = std::to_array<std::string_view>(
      {"total",         "totals",      "grand total", "sum",
       "mean",          "average",     "all",         "overall",
       "summe",         "gesamt",      "gesamtsumme", "gesamtergebnis",
       "insgesamt",     "ergebnis",    "mittelwert",  "total général",
       "total general", "total geral", "somme",       "moyenne",
       "totale",        "totaal",      "eindtotaal",  "totalt",
       "summa",         "suma",        "subtotal",    "subtotals",
       "sub-total",     "subtotaal",   "subtotale",   "sous-total",
       "zwischensumme", "toplam",      "ИТОГО",       "razem",
       "celkem",        "Итого",       "Всего",       "合計",
       "合计",          "总计",        "総計",        "합계"});
  return contains(totals, trim(word.substr(0, word.find(':'))));
}

/// Such as "Std. Dev.", in lower case. Max is also a person, and SD a state.
bool names_statistic(std::string word) {
  constexpr auto statistics = std::to_array<std::string_view>(
      {"avg",      "median", "min",    "max",           "minimum", "maximum", "range",
       "count",    "n",      "sd",     "std",           "stdev",   "stddev",  "standarddeviation",
       "variance", "sem",    "stderr", "standarderror", "cv",      "rsd"});
  std::erase_if(word,
                [](char c) { return std::string_view(" .:_%").find(c) != std::string::npos; });
  return contains(statistics, word);
}

/// "Total", "North Total" or "Total 2024".
bool may_name_total(std::string_view cell) {
  if (cell.empty() || (is_digit(cell.front()) && is_digit(cell.back()))) return false;
  const std::string text = to_lower(cell);
  const auto is_sum = [](std::string_view word) { return word != "all" && names_total(word); };
  return names_total(text) || is_sum(text.substr(0, text.find(' '))) ||
         is_sum(text.substr(text.rfind(' ') + 1));
}

template <class Cells, class Test>
bool starts_with_any(const Cells& cells, Test test) {
  return std::any_of(cells.begin(), cells.begin() + std::min<std::ptrdiff_t>(std::ssize(cells), 3),
                     test);
}

/// Whether most numbers in the last of `rows` are the sums of those above them.
bool sums_up(std::span<const HeadRow> rows) {
  const auto number = [](const HeadRow& row, std::size_t column) {
    const std::string_view cell =
        column < row.cells.size() ? std::string_view(row.cells[column]) : "";
    const Cell found = read_number(cell, '.').value_or(Cell{});
    return found.form == CellForm::number ? found.value : 0;
  };
  int balance = 0;
  for (std::size_t column = 0; column < rows.back().cells.size(); ++column) {
    const double total = number(rows.back(), column);
    if (total == 0) continue;
    double sum = 0;
    for (const HeadRow& row : rows.first(rows.size() - 1)) sum += number(row, column);
    balance += std::abs(sum - total) <= 1e-3 * std::abs(total) ? 1 : -1;
  }
  return rows.size() > 2 && balance > 0;
}

/// Whether a row such as "Total 2024" is several times as large as any of `rows`, in all its
/// numbers.
bool is_named_sum(const HeadRow& row, std::span<const HeadRow> rows) {
  const auto size_of = [](const HeadRow& of, std::size_t column) {
    if (column >= of.cells.size()) return 0.0;
    const Cell cell = read_number(of.cells[column], '.').value_or(Cell{});
    return cell.form == CellForm::number ? std::abs(cell.value) : 0.0;
  };
  const auto is_named = [](std::string_view cell) {
    return may_name_total(cell) || same_letters(cell.substr(0, 4), "all ");
  };
  if (rows.size() < 5 || !starts_with_any(row.cells, is_named)) return false;
  bool larger = false;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    const double total = size_of(row, column);
    const auto comes_near = [&](const HeadRow& other) {
      return 5 * size_of(other, column) > total;
    };
    if (total > 0 && std::ranges::any_of(rows, comes_near)) return false;
    larger |= total > 0;
  }
  return larger;
}

/// By the first of `data` that is named as one. Empty if none is.
std::optional<bool> totals_add_up(std::span<const HeadRow> data) {
  for (std::size_t row = 0; row < data.size(); ++row) {
    if (starts_with_any(data[row].cells, may_name_total)) return sums_up(data.first(row + 1));
  }
  return std::nullopt;
}

std::string first_word(const HeadRow& row) {
  return to_lower(*std::ranges::find_if(row.cells, [](const auto& cell) { return !cell.empty(); }));
}

/// A total, or a remark such as "End of report".
bool is_footer(const HeadRow& row, std::size_t width, const CellReader& reader) {
  const std::string first = first_word(row);
  if (reader.read(first, {}).form != CellForm::word) return false;
  if (row.filled() == 1 && width > 2) {
    // A lone word, or part of a date, might be a row that was cut off.
    const auto letters = std::count_if(first.begin(), first.end(), is_letter);
    return letters == 0 ? std::none_of(first.begin(), first.end(), is_digit)
                        : letters > 2 && first.find(' ') != std::string::npos;
  }
  return names_total(first) && std::ranges::any_of(row.cells, [&](const std::string& cell) {
           return reader.read(cell, {}).form == CellForm::number;
         });
}

bool may_be_statistic(const HeadRow& row, std::span<const HeadRow> early) {
  const std::string name = first_word(row);
  const auto has_name = [&](const HeadRow& other) { return first_word(other) == name; };
  return names_statistic(name) && !early.empty() && std::ranges::none_of(early, has_name);
}

void drop_empty_rows(const Bytes& bytes, Layout& layout) {
  constexpr std::uint64_t step = 4096;
  const Dialect dialect = layout.dialect;
  bool in_quotes = false;
  std::string buffer;
  for (std::uint64_t at = layout.end; at > layout.begin;) {
    const std::uint64_t size = std::min(step, at - layout.begin);
    const std::string_view piece = bytes.read(at - size, size, buffer);
    for (auto c = piece.rbegin(); c != piece.rend(); ++c, --at) {
      if (*c == dialect.newline) {
        if (in_quotes) return;
        layout.end = at;
      } else if (*c == dialect.quote) {
        in_quotes = !in_quotes;
      } else if (!is_space(*c) && (*c != dialect.delimiter || in_quotes)) {
        return;
      }
    }
  }
  if (!in_quotes) layout.end = std::min(layout.begin, layout.end);
}

/// Gives its first word, if the last line is one.
std::optional<std::string> drop_footer(const Bytes& bytes, std::span<const HeadRow> early,
                                       const CellReader& reader, Layout& layout) {
  constexpr std::uint64_t longest = std::uint64_t{1} << 14;
  if (layout.end <= layout.begin) return std::nullopt;
  const std::uint64_t size = std::min(longest, layout.end - layout.begin);
  const std::string tail = bytes.read(layout.end - size, size);
  const std::size_t cut = tail.rfind(layout.dialect.newline, std::max<std::size_t>(size, 2) - 2);
  if (cut == std::string::npos) return std::nullopt;
  const std::string_view line = std::string_view(tail).substr(cut + 1);
  const std::vector<HeadRow> rows = split_head(line, layout.dialect, 1);
  const bool ends_quoted_cell = simd().count_bytes(line, layout.dialect.quote) % 2 == 1;
  if (rows.empty() || ends_quoted_cell ||
      !(is_footer(rows.front(), layout.names.size(), reader) || is_named_sum(rows.front(), early) ||
        may_be_statistic(rows.front(), early)))
    return std::nullopt;
  layout.end -= line.size();
  layout.notes.push_back(
      {Note::Level::info, fmt::format("The footer {} is passed over.", cite(trim(line)))});
  return first_word(rows.front());
}

}  // namespace

bool is_subtotal(std::span<const std::string_view> cells) {
  return starts_with_any(cells, may_name_total);
}

void drop_footers(const Bytes& bytes, std::span<const HeadRow> data, const CellReader& reader,
                  Layout& layout) {
  drop_empty_rows(bytes, layout);
  const std::optional<bool> add_up = totals_add_up(data);
  layout.has_totals = add_up == true;
  const auto looks_like_one = [&](const HeadRow& row) {
    return is_footer(row, layout.names.size(), reader);
  };
  if (std::ranges::any_of(data.first(data.size() / 2), looks_like_one)) return;

  const std::uint64_t end = layout.end;
  const std::size_t notes = layout.notes.size();
  std::set<std::string> totals, statistics;
  std::pair sure{end, notes};
  constexpr std::size_t most_footers = 100;
  while (layout.notes.size() < notes + most_footers) {
    const std::optional<std::string> word =
        drop_footer(bytes, data.first(data.size() / 2), reader, layout);
    if (!word || (names_statistic(*word) && !statistics.insert(*word).second)) break;
    // Twice, and it is a category that the table is sorted by.
    if (names_total(*word) && !totals.insert(*word).second && !layout.has_totals) {
      layout.end = end;
      layout.notes.resize(notes);
      return;
    }
    drop_empty_rows(bytes, layout);
    // One such name may be a row's own, unless a total stands above it.
    if (!names_statistic(*word) || statistics.size() > 1) sure = {layout.end, layout.notes.size()};
  }
  layout.end = sure.first;
  layout.notes.resize(sure.second);
  // Groups may be longer than the first rows. A spreadsheet closes its subtotals with this one.
  if (!add_up)
    layout.has_totals = totals.contains("grand total") || totals.contains("gesamtergebnis");
}

}  // namespace lpexplain::io
