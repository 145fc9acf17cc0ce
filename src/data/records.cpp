#include "lpexplain/records.hpp"

#include <limits>

#include "data/column_type.hpp"

namespace lpexplain {
namespace {

void add_record_cell(const Records& records, std::size_t column, std::string_view cell,
                     ColumnProfile& profile) {
  ColumnProfile one;
  if (const std::optional<double> number = records.number(column, cell)) {
    one.of(CellForm::number).count = 1;
    one.low.add(*number);
    one.high.add(-*number);
    one.whole = is_whole(*number);
  } else if (records.is_missing(cell)) {
    one.of(CellForm::missing).count = 1;
  } else {
    one.of(CellForm::word).count = 1;
    profile.words.add(cell);
  }
  profile.add(one, profile.rows());
}

}  // namespace

std::vector<TypedColumn> Records::scan_types(const Context& context, const Visitor& visit) const {
  const std::vector<std::string>& names = info().columns;
  std::vector<ColumnProfile> profiles(names.size());
  scan(context, [&](std::span<const RecordBatch> batches) {
    for (const RecordBatch& batch : batches) {
      for (std::size_t k = 0; k < batch.cells.size(); ++k)
        add_record_cell(*this, k % batch.columns, batch.cells[k], profiles[k % batch.columns]);
    }
    if (visit) visit(batches);
  });
  std::vector<TypedColumn> types;
  types.reserve(names.size());
  for (std::size_t k = 0; k < names.size(); ++k)
    types.push_back(guess_type(names[k], {}, profiles[k]));
  return types;
}

std::vector<TypedColumn> Records::first_types(const Context& context) const {
  return scan_types(context, {});
}

void Records::read_numbers(const RecordBatch& batch, std::span<const std::size_t> columns,
                           double* values) const {
  for (const std::size_t column : columns) {
    for (std::size_t row = 0; row < batch.rows; ++row) {
      *values++ = number(column, batch.cell(row, column))
                      .value_or(std::numeric_limits<double>::quiet_NaN());
    }
  }
}

void Records::clear_missing(std::span<std::string_view> cells) const {
  for (std::string_view& cell : cells) {
    if (is_missing(cell)) cell = {};
  }
}

void Records::clear_missing_in(std::size_t /*column*/, std::span<std::string_view> cells) const {
  clear_missing(cells);
}

bool Records::is_stray(std::size_t /*column*/, std::string_view cell) const {
  return !is_missing(cell);
}

}  // namespace lpexplain
