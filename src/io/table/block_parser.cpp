#include "io/table/block_parser.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "io/cells/simd.hpp"

namespace lpexplain::io {
namespace {

/// Written so that it need not call the maths library. From 2^52 on, every double is whole.
bool is_whole(double value) {
  return !(std::abs(value) < 0x1p52) ||
         value == static_cast<double>(static_cast<std::int64_t>(value));
}

bool rises(std::span<const double> values) {
  double last = -std::numeric_limits<double>::infinity();
  for (const double value : values) {
    if (value <= last) return false;
    if (!std::isnan(value)) last = value;
  }
  return true;
}

/// Plain numbers come without clues. A few of them tell whether their mark is beyond doubt.
bool shows_mark(const Block& block, std::size_t column, Clue mark, std::span<const double> values,
                bool whole) {
  constexpr std::size_t few = 24;
  std::size_t tried = 0;
  for (std::size_t row = 0; row < values.size() && tried < 2 * few && (row < few || !whole);
       ++row) {
    if (std::isnan(values[row]) || (row >= few && is_whole(values[row]))) continue;
    const std::string_view text = block.cells[row * block.columns + column];
    if (decimal_clue(text.substr(text.starts_with('-') ? 1 : 0)) == mark) return true;
    ++tried;
  }
  return false;
}

}  // namespace

Cell BlockParser::cell(const Block& block, std::size_t row, std::size_t column) const {
  if (block.typed) return block.typed->cell(row, column, reader_, spellings[column]);
  return block.is_text()
             ? reader_.read_fast(block.cells[row * block.columns + column], spellings[column])
             : reader_.read(block.numbers[column * block.rows + row]);
}

double BlockParser::value(const Block& block, std::size_t row, Field field) const {
  const Cell found = cell(block, row, field.column);
  return found.kind == field.kind ? found.value : no_value;
}

void BlockParser::read_plain(const Block& block, std::size_t rows,
                             std::span<const DecimalColumn> columns) const {
  if (block.is_text())
    simd().read_decimals(block.whole_text, std::span(block.cells).first(rows * block.columns),
                         block.columns, columns);
  for (const DecimalColumn& column : columns) {
    const std::span<double> values(column.values, rows);
    if (block.typed) {
      block.typed->read_numbers(column.column, values);
    } else if (!block.is_text()) {
      const auto numbers = std::span(block.numbers).subspan(column.column * block.rows, rows);
      std::transform(numbers.begin(), numbers.end(), values.begin(),
                     [](double number) { return std::isfinite(number) ? number : no_value; });
    }
    if (spellings[column.column].compact_dates) {
      std::replace_if(
          values.begin(), values.end(), [](double value) { return value >= 1e7 && value < 1e8; },
          no_value);
    }
    reader_.clear_codes(values);
  }
}

void BlockParser::read(const Block& block, std::span<const Field> fields, double* values,
                       std::size_t stride) const {
  std::vector<DecimalColumn> columns;
  for (const Field& field : fields) {
    columns.push_back(
        {field.column, spellings[field.column].decimal, values + columns.size() * stride});
  }
  read_plain(block, block.rows, columns);
  for (std::size_t k = 0; k < fields.size(); ++k) {
    for (std::size_t row = 0; row < block.rows; ++row) {
      double& found = columns[k].values[row];
      if (fields[k].kind != Kind::number || std::isnan(found)) found = value(block, row, fields[k]);
    }
  }
}

void BlockParser::profile(const Block& block, std::size_t rows, double* values,
                          std::vector<Profile>& profiles) const {
  profiles.assign(spellings.size(), {});
  if (rows == 0) return;
  std::vector<DecimalColumn> columns(spellings.size());
  for (std::size_t k = 0; k < columns.size(); ++k)
    columns[k] = {k, spellings[k].decimal, values + k * rows};
  read_plain(block, rows, columns);
  for (std::size_t k = 0; k < columns.size(); ++k)
    profiles[k] = complete(block, k, {columns[k].values, rows});
}

Profile BlockParser::complete(const Block& block, std::size_t column,
                              std::span<double> values) const {
  Profile profile;
  Tally plain{std::ssize(values), 0};
  while (plain.first < plain.count && std::isnan(values[plain.first])) ++plain.first;
  for (std::size_t row = simd().find_nan(values, 0); row < values.size();
       row = simd().find_nan(values, row + 1)) {
    const Cell found = cell(block, row, column);
    const Tally here{1, static_cast<RowNumber>(row)};
    profile.of(found.kind).add(here);
    profile.of(found.clue).add(here);
    values[row] = found.value;
    --plain.count;
  }
  profile.of(Kind::number).add(plain);
  profile.low = simd().find_lowest(values, 1);
  profile.high = simd().find_lowest(values, -1);
  profile.whole = std::all_of(values.begin(), values.end(), is_whole);
  profile.rising = rises(values);

  const Clue mark = spellings[column].decimal == '.' ? Clue::point : Clue::comma;
  if (block.is_text() && profile.main_kind() == Kind::number &&
      shows_mark(block, column, mark, values, profile.whole)) {
    const RowNumber with_clue = profile.of(Clue::point).count + profile.of(Clue::comma).count;
    profile.of(mark).count += std::max<RowNumber>(profile.of(Kind::number).count - with_clue, 0);
  }
  return profile;
}

}  // namespace lpexplain::io
