#include "io/table/record_numbers.hpp"

#include <algorithm>
#include <cmath>

#include "io/cells/simd.hpp"
#include "io/source/message.hpp"
#include "io/table/roles.hpp"

namespace lpexplain::io {
namespace {

constexpr std::size_t records_to_guess_from = 2000;

}  // namespace

RecordNumbers::RecordNumbers(std::shared_ptr<const Source> source, const FormatOptions& options)
    : source_(std::move(source)),
      options_(options),
      reader_(options),
      guesses_(guess_spellings(*source_, options, records_to_guess_from)) {}

std::optional<double> RecordNumbers::guess(std::size_t column, std::string_view text) const {
  const double value = value_of(column, reader_.read_fast(text, guesses_[column].spelling));
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

void RecordNumbers::read(const RecordBatch& batch, std::span<const std::size_t> columns,
                         double* values) const {
  std::vector<DecimalColumn> plain;
  plain.reserve(columns.size());
  for (const std::size_t column : columns)
    plain.push_back({column, known_decimal(column), values + plain.size() * batch.rows});
  simd().read_decimals(batch.text, batch.cells, batch.columns, plain);

  for (const DecimalColumn& of : plain) {
    const std::span<double> read(of.values, batch.rows);
    if (source_->info.columns[of.column].declared_text ||
        guesses_[of.column].spelling.compact_dates) {
      std::ranges::fill(read, no_value);
    }
    reader_.clear_codes(read);
    for (std::size_t row = simd().find_nan(read, 0); row < read.size();
         row = simd().find_nan(read, row + 1)) {
      read[row] = read_cell(of.column, batch.cell(row, of.column));
    }
  }
}

double RecordNumbers::value_of(std::size_t column, const Cell& cell) const {
  const bool counts = cell.kind == Kind::number || cell.kind == Kind::time;
  return counts && !source_->info.columns[column].declared_text ? cell.value : no_value;
}

double RecordNumbers::read_cell(std::size_t column, std::string_view text) const {
  const ColumnSpelling& guessed = guesses_[column];
  if (!guessed.shows_decimal) {
    const Cell cell = reader_.read(text, guessed.spelling);
    if (cell.clue != Clue::point_or_group && cell.clue != Clue::comma_or_group)
      return value_of(column, cell);
    require_settled(survey(), {column, Kind::number});
    return value_of(column, reader_.read(text, survey().spelling(column).spelling));
  }

  // Later rows can outvote the first, and then the rows already read may be wrong.
  const Cell cell = reader_.read_fast(text, guessed.spelling);
  const char decimal = guessed.spelling.decimal;
  if (cell.clue == (decimal == '.' ? Clue::comma : Clue::point) && !options_.decimal &&
      survey().spelling(column).spelling.decimal != decimal) {
    refuse(
        "column {} has both decimal points and decimal commas; give --decimal point or "
        "--decimal comma",
        cite(survey().name(column)));
  }
  return value_of(column, cell);
}

char RecordNumbers::known_decimal(std::size_t column) const {
  if (guesses_[column].shows_decimal) return guesses_[column].spelling.decimal;
  return surveyed_ ? survey().spelling(column).spelling.decimal : '\0';
}

const TableReader& RecordNumbers::survey() const {
  tbb::collaborative_call_once(surveying_, [&] {
    survey_ = std::make_unique<TableReader>(
        source_, options_, Context(), [](std::size_t, const Block&) {}, 0);
    surveyed_ = true;
  });
  return *survey_;
}

}  // namespace lpexplain::io
