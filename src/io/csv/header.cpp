#include "io/csv/header.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "io/source/limits.hpp"

namespace lpexplain::io {
namespace {

/// A row, seen in the columns that hold values further down.
struct RowMakeUp {
  std::vector<double> values;
  std::size_t words = 0;
};

std::size_t distinct_names(std::span<const std::string> names) {
  std::set<std::string_view> distinct(names.begin(), names.end());
  distinct.erase("");
  return distinct.size();
}

/// Names such as "Inlet temp", from a row of groups and the row below it. A group reaches over the
/// empty cells to its right. One of the two is the header, whose names stay where they are unique.
std::vector<std::string> join_levels(std::vector<std::string> groups,
                                     std::vector<std::string> lower, bool own_is_lower) {
  const std::size_t width = std::max(groups.size(), lower.size());
  groups.resize(width);
  lower.resize(width);
  for (std::size_t k = 1; k < width; ++k) {
    if (groups[k].empty() && !lower[k].empty()) groups[k] = groups[k - 1];
  }
  std::vector<std::string> names = own_is_lower ? lower : groups;
  const std::multiset<std::string> own(names.begin(), names.end());
  for (std::size_t k = 0; k < width; ++k) {
    if (!names[k].empty() && own.count(names[k]) == 1) continue;
    const bool one = groups[k].empty() || lower[k].empty() || groups[k] == lower[k];
    names[k] = one ? std::max(groups[k], lower[k]) : groups[k] + ' ' + lower[k];
  }
  return names;
}

class HeadingFinder {
 public:
  HeadingFinder(std::span<const HeadRow> rows, const CellReader& reader)
      : rows_(rows), reader_(reader) {
    // The lower half is data, whatever stands above it.
    const std::span<const HeadRow> body = rows.last(std::min((rows.size() + 1) / 2, rows_judged));
    std::vector<int> balance;
    std::vector<std::size_t> fills;
    for (const HeadRow& row : body) {
      balance.resize(std::max(balance.size(), row.cells.size()));
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const CellForm form = reader.read(row.cells[column], {}).form;
        balance[column] += has_value(form) ? 1 : form == CellForm::word ? -1 : 0;
      }
      fills.push_back(row.filled());
    }
    width_ = balance.size();
    for (std::size_t column = 0; column < balance.size(); ++column) {
      if (balance[column] > 0) value_columns_.push_back(column);
    }
    std::sort(fills.begin(), fills.end());
    usual_fill_ = fills[fills.size() / 2];
  }

  [[nodiscard]] Heading find(std::optional<bool> has_header) const {
    Heading heading = find_rows(has_header);
    heading.has_values = !value_columns_.empty();
    if (heading.header) {
      take_lower_rows(*heading.header, heading);
      take_names(*heading.header, heading);
    }
    return heading;
  }

 private:
  static constexpr std::size_t rows_judged = 24;

  [[nodiscard]] Heading find_rows(std::optional<bool> has_header) const {
    const std::size_t solid = first_solid_row();
    if (has_header != false) {
      if (const auto header = best_header_above(solid)) {
        std::size_t first_data = *header + 1;
        while (first_data < solid && holds_units(first_data) &&
               !(first_data > *header + 1 && names_index(first_data, *header)))
          ++first_data;
        return {header, first_data};
      }
    }
    std::size_t first = 0;
    while (first < solid && is_title(first)) ++first;
    const bool names = has_header               ? *has_header
                       : value_columns_.empty() ? !recurs(first)
                                                : is_scale(first);
    return names ? Heading{first, first + 1} : Heading{std::nullopt, first};
  }

  /// Moves the start of the data past the further rows of a header of several levels.
  void take_lower_rows(std::size_t header, Heading& heading) const {
    std::size_t& next = heading.first_data;
    if (next == header + 1 && is_numbered_level(next)) ++next;
    const bool has_levels = next > header + 1 || (has_groups_above(header) && spans(header - 1));
    if (has_levels && next + 1 < rows_.size() && names_index(next, header)) {
      heading.index_names = next;
      ++next;
    }
  }

  void take_names(std::size_t header, Heading& heading) const {
    std::vector<std::string>& names = heading.names = rows_[header].cells;
    const auto try_level = [&](std::size_t row) {
      std::vector<std::string> joined = row < header ? join_levels(rows_[row].cells, names, true)
                                                     : join_levels(names, rows_[row].cells, false);
      if (distinct_names(joined) <= distinct_names(names)) return;
      names = std::move(joined);
      heading.helpers.push_back(row);
    };
    const auto repeats = [&] { return distinct_names(names) < HeadRow{{}, names}.filled(); };
    heading.top_level = header;
    for (std::size_t& top = heading.top_level;
         has_groups_above(top) && (repeats() || spans(top - 1));)
      try_level(--top);
    const bool completed = !heading.helpers.empty();
    for (std::size_t row = header + 1; row < heading.index_names.value_or(heading.first_data);
         ++row) {
      if (repeats() || (row == header + 1 && !completed)) try_level(row);
    }
    if (heading.index_names) {
      const HeadRow& index = rows_[*heading.index_names];
      names.resize(std::max(names.size(), index.extent()));
      std::copy_n(index.cells.begin(), index.extent(), names.begin());
      heading.helpers.push_back(*heading.index_names);
    }
  }

  /// Whether the row has a name over two columns, as pandas writes a group's.
  [[nodiscard]] bool spans(std::size_t row) const {
    const auto same = [](const std::string& a, const std::string& b) {
      return !a.empty() && a == b;
    };
    return std::ranges::adjacent_find(rows_[row].cells, same) != rows_[row].cells.end();
  }

  [[nodiscard]] bool has_groups_above(std::size_t row) const {
    if (row == 0) return false;
    const HeadRow& above = rows_[row - 1];
    return above.split.line + 1 == rows_[row].split.line &&
           (distinct_names(above.cells) > 1 || spans(row - 1)) && make_up(row - 1).values.empty() &&
           above.cells.size() <= width_ && !is_comment(row - 1);
  }

  /// Years or dates that tell apart the columns of one name, as under a pivot table's "sales".
  [[nodiscard]] bool is_numbered_level(std::size_t row) const {
    constexpr std::size_t fewest_to_compare = 5;
    if (row + fewest_to_compare >= rows_.size() || !spans(row - 1)) return false;
    const std::vector<std::string>&groups = rows_[row - 1].cells, &cells = rows_[row].cells;
    if (cells.size() != groups.size()) return false;
    bool unlike_data = true;
    for (std::size_t k = 1; k < cells.size(); ++k) {
      if (groups[k].empty() || groups[k] != groups[k - 1]) continue;
      const Cell left = reader_.read(cells[k - 1], {}), cell = reader_.read(cells[k], {});
      if (!(cell.value > left.value) || !is_whole(cell.value) || !is_whole(left.value))
        return false;
      unlike_data &= is_unlike_later_cells(row, k - 1) && is_unlike_later_cells(row, k);
    }
    const bool lacks_index =
        groups.front().empty() && cells.front().empty() && !rows_.back().cells.front().empty();
    return unlike_data || lacks_index || names_index(row + 1, row);
  }

  /// Of another form, or further from their range than that is wide.
  [[nodiscard]] bool is_unlike_later_cells(std::size_t row, std::size_t column) const {
    const Cell own = reader_.read(rows_[row].cells[column], {});
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const HeadRow& later : rows_.subspan(row + 1)) {
      const Cell cell =
          column < later.cells.size() ? reader_.read(later.cells[column], {}) : Cell{};
      if (cell.form != own.form) continue;
      low = std::min(low, cell.value);
      high = std::max(high, cell.value);
    }
    return low > high || std::max(low - own.value, own.value - high) > high - low;
  }

  /// Below a header of several rows, pandas gives the names of its index a row of their own.
  [[nodiscard]] bool names_index(std::size_t row, std::size_t header) const {
    const HeadRow& names = rows_[row];
    const std::size_t levels = names.extent();
    for (std::size_t k = 1; k < std::min(levels, rows_[header].cells.size()); ++k) {
      if (!rows_[header].cells[k].empty()) return false;
    }
    return levels < width_ && make_up(row).values.empty() && !recurs(row);
  }

  /// "# of orders" may start a header, which is as wide as the table.
  [[nodiscard]] bool is_comment(std::size_t row) const {
    return rows_[row].cells.front().starts_with("# ") &&
           (rows_[row].filled() != width_ || width_ == 1 || !value_columns_.empty());
  }

  [[nodiscard]] RowMakeUp make_up(std::size_t row) const {
    RowMakeUp found;
    for (const std::size_t column : value_columns_) {
      if (column >= rows_[row].cells.size()) break;
      const Cell cell = reader_.read(rows_[row].cells[column], {});
      if (has_value(cell.form)) found.values.push_back(cell.value);
      found.words += cell.form == CellForm::word ? 1 : 0;
    }
    return found;
  }

  [[nodiscard]] bool is_sparse(std::size_t row) const {
    return 2 * rows_[row].filled() <= usual_fill_;
  }

  /// The first row that is beyond doubt part of the table, and no row of words.
  [[nodiscard]] std::size_t first_solid_row() const {
    for (std::size_t row = 0; row + 1 < rows_.size(); ++row) {
      if (is_sparse(row) || is_comment(row)) continue;
      const RowMakeUp found = make_up(row);
      if (value_columns_.empty() || found.values.size() > 2 * found.words) return row;
    }
    return rows_.size() - 1;
  }

  /// The fullest row with words where values belong. Of equals, the top one of the last paragraph.
  [[nodiscard]] std::optional<std::size_t> best_header_above(std::size_t solid) const {
    std::optional<std::size_t> best;
    std::size_t best_merit = 0;
    for (std::size_t row = 0; row < solid; ++row) {
      const std::size_t words = make_up(row).words;
      if (words == 0 || is_sparse(row)) continue;
      const std::size_t merit = merit_as_header(row, words);
      const bool new_paragraph =
          row > 0 && (rows_[row - 1].cells.front().starts_with('#') ||
                      (rows_[row].split.line > rows_[row - 1].split.line + 1 &&
                       !rows_[row - 1].split.spans_lines));
      if (merit > best_merit || (merit == best_merit && new_paragraph)) {
        best = row;
        best_merit = merit;
      }
    }
    return best;
  }

  [[nodiscard]] std::size_t merit_as_header(std::size_t row, std::size_t words) const {
    const std::size_t filled = rows_[row].filled(), distinct = distinct_names(rows_[row].cells);
    // Merged cells name groups of columns, each several times.
    if (3 * distinct < 2 * filled) return std::min(words, distinct) + distinct;
    // A logger's line about itself may be longer than its table is wide.
    return rows_[row].extent() > width_ ? words + std::min(filled, width_) - 1 : words + filled;
  }

  [[nodiscard]] bool holds_units(std::size_t row) const {
    const RowMakeUp found = make_up(row);
    return found.values.empty() && found.words > 0 && 3 * found.words >= value_columns_.size() &&
           !recurs(row);
  }

  [[nodiscard]] bool is_title(std::size_t row) const {
    const std::vector<std::string>& cells = rows_[row].cells;
    const auto is_word = [&](const std::string& cell) {
      return reader_.read(cell, {}).form == CellForm::word;
    };
    if (is_comment(row)) return true;
    const bool may_be_data = !value_columns_.empty() && make_up(row).words == 0 &&
                             cells.size() >= rows_.back().cells.size() &&
                             !make_up(row).values.empty();
    return is_sparse(row) && !may_be_data && std::any_of(cells.begin(), cells.end(), is_word);
  }

  /// Whether a cell of the row comes again in its column, as data does and a name does not.
  [[nodiscard]] bool recurs(std::size_t row) const {
    const std::vector<std::string>& cells = rows_[row].cells;
    for (const HeadRow& later : rows_.subspan(row + 1)) {
      if (later.cells == cells) continue;
      for (std::size_t k = 0; k < std::min(cells.size(), later.cells.size()); ++k) {
        if (!cells[k].empty() && cells[k] == later.cells[k]) return true;
      }
    }
    return false;
  }

  [[nodiscard]] bool rises_evenly(std::size_t row) const {
    const std::vector<double> values = make_up(row).values;
    if (values.size() < 3) return values == std::vector<double>{0, 1};
    const double step = values[1] - values[0];
    for (std::size_t k = 2; k < values.size(); ++k) {
      if (!(std::abs(values[k] - values[k - 1] - step) < 1e-6 * step)) return false;
    }
    return true;
  }

  /// Names that are numbers: years, wavelengths, or the 0,1,2 that pandas writes.
  [[nodiscard]] bool is_scale(std::size_t row) const {
    constexpr std::size_t fewest_to_compare = 10;
    if (rows_.size() < row + fewest_to_compare || !rises_evenly(row)) return false;
    for (std::size_t later = row + 1; later < rows_.size(); ++later) {
      if (rises_evenly(later)) return false;
    }
    return true;
  }

  std::span<const HeadRow> rows_;
  const CellReader& reader_;
  std::vector<std::size_t> value_columns_;
  std::size_t width_ = 0;
  std::size_t usual_fill_ = 0;
};

}  // namespace

std::size_t HeadRow::filled() const {
  return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
}

std::size_t HeadRow::extent() const {
  std::size_t extent = cells.size();
  while (extent > 0 && cells[extent - 1].empty()) --extent;
  return extent;
}

std::vector<HeadRow> split_head(std::string_view head, Dialect dialect, RowNumber first_line) {
  constexpr std::size_t head_rows = 200;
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

std::pair<std::size_t, std::size_t> usual_width(std::span<const HeadRow> rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const HeadRow& row : rows) ++counts[row.cells.size()];
  std::pair<std::size_t, std::size_t> usual;
  for (const auto& [width, count] : counts) {
    if (count >= usual.second) usual = {width, count};
  }
  return usual;
}

Heading find_heading(std::span<const HeadRow> rows, const CellReader& reader,
                     std::optional<bool> has_header) {
  return HeadingFinder(rows, reader).find(has_header);
}

}  // namespace lpexplain::io
