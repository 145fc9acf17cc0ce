#include "io/csv/sum_rows.hpp"

#include <algorithm>
#include <cmath>

#include "base/progress.hpp"
#include "io/csv/footers.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain::io {
namespace {

using RowCells = std::span<const std::string_view>;

RowCells cells_of(const Block& block, std::size_t row) {
  return std::span(block.cells).subspan(row * block.columns, block.columns);
}

bool is_filled(RowCells cells) {
  return std::ranges::any_of(cells, [](std::string_view cell) { return !cell.empty(); });
}

/// Sets one row against the running sums of the others.
class SumCheck {
 public:
  SumCheck(RowCells cells, RowNumber line, char decimal)
      : line_(line), decimal_(decimal), named_(is_subtotal(cells)) {
    constexpr std::size_t name_columns = 3, most_columns = 64;
    for (std::size_t k = 0; k < cells.size() && columns_.size() < most_columns; ++k) {
      if (const double total = number_in(cells[k]); total != 0) columns_.push_back({k, total});
      if (k < name_columns && cells[k].empty()) blank_names_.push_back(k);
    }
  }

  /// False once no column can add up.
  bool add(RowCells cells, RowNumber line) {
    if (line == line_) return true;
    ++rows_;
    const bool is_total_too = named_ && is_subtotal(cells);
    std::erase_if(blank_names_, [&](std::size_t column) { return cells[column].empty(); });
    bool open = false;
    for (Column& column : columns_) {
      const double value = is_total_too ? 0 : number_in(cells[column.position]);
      column.sum += value;
      column.largest = std::max(column.largest, std::abs(value));
      column.terms += value != 0 ? 1 : 0;
      // Sums of both signs wander, and flags may be 0 for most of a sorted table.
      constexpr RowNumber patience = 1000;
      column.strayed |=
          std::max(std::abs(column.sum) / 2, column.largest) >= std::abs(column.total) ||
          (rows_ > patience && column.terms == 0);
      open |= !column.strayed;
    }
    return open;
  }

  /// Whether the sums agree better than a wild row's would by chance.
  [[nodiscard]] bool adds_up() const {
    const bool is_set_off = named_ || !blank_names_.empty();
    std::size_t agreeing = 0;
    RowNumber terms = 0;
    for (const Column& column : columns_) {
      const double size = std::abs(column.total);
      // Sizes that double each time add up to the next one too.
      const bool may_be_next = !is_set_off && column.largest > 0.45 * size;
      if (column.terms < 2 || may_be_next || !(std::abs(column.sum - column.total) <= 1e-3 * size))
        continue;
      ++agreeing;
      terms += column.terms;
    }
    constexpr RowNumber enough_terms = 10;
    const bool many_terms = terms >= enough_terms, most_columns = 2 * agreeing > columns_.size();
    if (named_) return many_terms || most_columns;
    return many_terms && (is_set_off || most_columns);
  }

  [[nodiscard]] RowNumber line() const { return line_; }

 private:
  struct Column {
    std::size_t position;
    double total;
    double sum = 0;
    double largest = 0;
    RowNumber terms = 0;
    bool strayed = false;
  };

  [[nodiscard]] double number_in(std::string_view text) const {
    if (double value = 0; read_plain_number(text, decimal_, value)) return value;
    const Cell cell = read_number(text, decimal_).value_or(Cell{});
    return cell.form == CellForm::number ? cell.value : 0;
  }

  RowNumber line_;
  char decimal_;
  bool named_;
  std::vector<Column> columns_;           ///< Those in which the row has a number.
  std::vector<std::size_t> blank_names_;  ///< First columns that this row alone leaves empty.
  RowNumber rows_ = 0;
};

/// The last line of the other rows, if they add up to that of `check`; or else 0.
RowNumber sums_up_to(SumCheck check, const Source& source, const Block& first,
                     const Context& context) {
  RowNumber last_line = 0;
  Block later;
  for (std::size_t index = 0; index < source.info.blocks; ++index) {
    check_stop(context);
    if (index > 0) source.read(index, later);
    const Block& block = index == 0 ? first : later;
    for (std::size_t row = 0; row < block.rows; ++row) {
      const RowCells cells = cells_of(block, row);
      if (!is_filled(cells)) continue;
      if (!check.add(cells, block.lines[row])) return 0;
      if (block.lines[row] != check.line()) last_line = block.lines[row];
    }
  }
  return check.adds_up() ? last_line : 0;
}

}  // namespace

SumRows find_sum_rows(const Source& source, char decimal, const Context& context) {
  const std::size_t blocks = source.info.blocks;
  if (blocks == 0) return {};
  Block first, last;
  source.read(0, first);
  const auto check_of = [&](const Block& block, std::size_t row) {
    return SumCheck(cells_of(block, row), block.lines[row], decimal);
  };
  SumRows found;
  if (first.rows > 0 && sums_up_to(check_of(first, 0), source, first, context) != 0)
    found.first = first.lines.front();
  try {
    if (blocks > 1) source.read(blocks - 1, last);
  } catch (const InputError&) {
    return found;  // The reader then refuses the first of the file's faults, and not its last.
  }
  if (const Block& end = blocks > 1 ? last : first; end.rows > 0) {
    found.above_last = sums_up_to(check_of(end, end.rows - 1), source, first, context);
    if (found.above_last != 0) found.last = end.lines.back();
  }
  return found;
}

}  // namespace lpexplain::io
