#include "bayes/cell_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reason/numbers.hpp"

namespace lpexplain {

void StrayCells::add(const RecordBatch& batch, std::size_t row, std::size_t column) {
  const RowNumber number = batch.first_row + static_cast<RowNumber>(row);
  const std::string place = batch.lines.empty() ? fmt::format("in row {}", number)
                                                : fmt::format("on line {}", batch.lines[row]);
  add(column, {1, number, fmt::format("\"{:.40}\" {}", batch.cell(row, column), place)});
}

void StrayCells::add(const StrayCells& other) {
  for (const auto& [column, more] : other.columns_) add(column, more);
}

void StrayCells::add(std::size_t column, const OfColumn& more) {
  OfColumn& known = columns_[column];
  const std::int64_t count = known.count + more.count;
  if (known.count == 0 || more.first_row < known.first_row) known = more;
  known.count = count;
}

void StrayCells::append_notes(std::span<const std::string> names, std::vector<Note>& notes) const {
  for (const auto& [column, strays] : columns_) {
    notes.push_back({Note::Level::warning,
                     fmt::format("Column \"{}\" holds numbers, but for {} taken as missing, "
                                 "starting with {}.",
                                 names[column], count_text(strays.count, "cell"), strays.first)});
  }
}

CellReader::CellReader(const Records& records, std::span<const BayesColumn> columns)
    : records_(records) {
  for (const auto& [name, kind] : columns) {
    sources_.push_back({find_column(records.info().columns, name), kind});
  }
}

std::size_t CellReader::rows_at_once() const {
  return std::max<std::size_t>(64, 16'384 / (sources_.size() + 1));
}

void CellReader::read(const RecordBatch& batch, std::span<const std::size_t> rows,
                      Matrix<Cell>& cells, StrayCells& strays) const {
  if (cells.rows() != rows.size()) cells = Matrix<Cell>(rows.size(), sources_.size());
  Cell* out = cells.cells().data();
  for (const std::size_t row : rows) {
    for (const auto [column, kind] : sources_) {
      const std::string_view text = batch.cell(row, column);
      Cell& cell = *out++ = {};
      if (kind != ColumnKind::number) {
        // In free text, "null" is a word like any other.
        if (kind != ColumnKind::category || !records_.is_missing(text)) cell.text = text;
      } else if (const auto number = records_.number(column, text)) {
        cell.number = *number;
      } else if (!records_.is_missing(text)) {
        strays.add(batch, row, column);
      }
    }
  }
}

}  // namespace lpexplain
