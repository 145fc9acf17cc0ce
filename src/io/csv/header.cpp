#include "io/csv/header.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain::io {
namespace {

/// A row, seen in the columns that hold values further down.
struct RowMakeUp {
  std::vector<double> values;
  std::size_t words = 0;
};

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
    for (std::size_t column = 0; column < balance.size(); ++column) {
      if (balance[column] > 0) value_columns_.push_back(column);
    }
    std::sort(fills.begin(), fills.end());
    usual_fill_ = fills[fills.size() / 2];
  }

  [[nodiscard]] Heading find(std::optional<bool> has_header) const {
    const std::size_t solid = first_solid_row();
    if (has_header != false) {
      if (const auto header = best_header_above(solid)) {
        std::size_t first_data = *header + 1;
        while (first_data < solid && holds_units(first_data)) ++first_data;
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

 private:
  static constexpr std::size_t rows_judged = 24;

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
      if (is_sparse(row) || rows_[row].cells.front().starts_with("# ")) continue;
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
      const std::size_t merit = words + rows_[row].filled();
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
    if (cells.front().starts_with("# ")) return true;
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

Heading find_heading(std::span<const HeadRow> rows, const CellReader& reader,
                     std::optional<bool> has_header) {
  return HeadingFinder(rows, reader).find(has_header);
}

}  // namespace lpexplain::io
