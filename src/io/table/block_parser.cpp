#include "io/table/block_parser.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/ascii.hpp"
#include "base/lists.hpp"
#include "data/booleans.hpp"
#include "data/category_coder.hpp"
#include "data/no_break_space.hpp"

namespace lpexplain::io {
namespace {

bool rises(std::span<const double> values) {
  double last = -std::numeric_limits<double>::infinity();
  for (const double value : values) {
    if (value <= last) return false;
    if (!std::isnan(value)) last = value;
  }
  return true;
}

/// Plain numbers come without clues. A few of them tell whether their mark is beyond doubt.
bool shows_mark(const BlockView& block, std::size_t column, Clue mark, const CellReader& reader,
                const Spelling& spelling, std::span<const double> values, bool whole) {
  constexpr std::size_t few = 24;
  std::size_t tried = 0;
  for (std::size_t row = 0; row < values.size() && tried < 2 * few && (row < few || !whole);
       ++row) {
    if (std::isnan(values[row]) || (row >= few && is_whole(values[row]))) continue;
    const std::string_view text = block.cell(row, column);
    // A sign, a currency or a unit would pass for a digit too many.
    if (decimal_clue(text) == mark && reader.read(text, spelling).clue == mark) return true;
    ++tried;
  }
  return false;
}

/// Plain numbers such as 16.087, whose mark could also part thousands.
Tally count_open_marks(const BlockView& block, std::size_t column, char mark,
                       std::span<const double> values) {
  constexpr std::size_t few = 24, group = 4;
  Tally open;
  for (std::size_t row = 0; row < values.size(); ++row) {
    // A fixed number of places, most likely. The rest need no look.
    if (row == few && open.count == few) return {std::ssize(values), 0};
    const std::string_view text = block.cell(row, column);
    if (text.size() > group && text[text.size() - group] == mark && std::abs(values[row]) >= 1)
      open.add({1, static_cast<RowNumber>(row)});
  }
  return open;
}

}  // namespace

Cell BlockParser::cell(const BlockView& block, std::size_t row, std::size_t column) const {
  const Spelling& spelling = spellings[column];
  const Cell found = block.typed != nullptr ? block.typed->cell(row, column, reader_, spelling)
                     : block.is_text()      ? reader_.read_any(block.cell(row, column), spelling)
                                       : reader_.read(block.numbers[column * block.rows + row]);
  if (found.form == CellForm::number && contains(spelling.codes, found.value))
    return {CellForm::missing, no_value, Clue::code};
  return found;
}

double BlockParser::value(const BlockView& block, std::size_t row, Field field) const {
  const Cell found = cell(block, row, field.column);
  if (found.form != field.form) return no_value;
  if (has_value(found.form)) return found.value;
  std::string room;
  return boolean_number(trim_blanks(block.text(row, field.column, room))).value_or(no_value);
}

std::string_view BlockParser::category(const BlockView& block, std::size_t row, CategoryField field,
                                       std::string& room) const {
  using ByValue = CategoryField::ByValue;
  const std::string_view written = trim_blanks(block.text(row, field.column, room));
  if (reader_.is_missing(written, spellings[field.column].literal)) return {};
  const std::string_view text = with_plain_spaces(written, room);
  if (const auto flag = as_boolean(text)) return *flag;
  // Bare digits stay, or a postcode would lose its zeros and a long code its end.
  if (field.by_value == ByValue::none ||
      std::ranges::all_of(text.substr(text.starts_with('-') ? 1 : 0), is_digit))
    return text;
  const double number = value(block, row, {field.column});
  if (std::isnan(number) || (field.by_value == ByValue::whole_numbers && !is_whole(number)))
    return text;
  return room = number_cell(number);
}

void BlockParser::pick(const BlockView& block, Field field, std::span<const std::size_t> rows,
                       std::span<double> values) const {
  const Spelling& spelling = spellings[field.column];
  std::ranges::fill(values, no_value);
  if (block.typed != nullptr && field.form == CellForm::number && !spelling.compact_dates &&
      spelling.codes.empty())
    block.typed->pick_numbers(field.column, rows, values);
  reader_.clear_codes(values);
  replace_nans(values, [&](std::size_t k) { return value(block, rows[k], field); });
}

void BlockParser::read_plain(const BlockView& block, std::size_t rows,
                             std::span<const DecimalColumn> columns) const {
  if (block.is_text() && !columns.empty()) {
    simd().read_decimals(block.whole_text, block.cells.first(rows * block.columns), block.columns,
                         columns);
  }
  for (const DecimalColumn& column : columns) {
    const std::span<double> values(column.values, rows);
    if (block.typed != nullptr) {
      block.typed->read_numbers(column.column, values);
    } else if (!block.is_text()) {
      std::ranges::transform(
          block.numbers.subspan(column.column * block.rows, rows), values.begin(),
          [](double number) { return std::isfinite(number) ? number : no_value; });
    }
    if (spellings[column.column].compact_dates) {
      std::replace_if(
          values.begin(), values.end(), [](double value) { return value >= 1e7 && value < 1e8; },
          no_value);
    }
    reader_.clear_codes(values);
    for (const double code : spellings[column.column].codes)
      std::ranges::replace(values, code, no_value);
  }
}

void BlockParser::read(const BlockView& block, std::span<const Field> fields, double* values,
                       std::size_t stride) const {
  std::vector<DecimalColumn> columns;
  for (const Field& field : fields) {
    columns.push_back(
        {field.column, spellings[field.column].decimal, values + columns.size() * stride});
  }
  read_plain(block, block.rows, columns);
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const std::span<double> read(columns[k].values, block.rows);
    if (fields[k].form != CellForm::number) std::ranges::fill(read, no_value);
    replace_nans(read, [&](std::size_t row) { return value(block, row, fields[k]); });
  }
}

std::vector<CategoryCells> BlockParser::read(const BlockView& block,
                                             std::span<const CategoryField> fields) const {
  std::vector<CategoryCells> columns;
  std::string room;
  for (const CategoryField& field : fields) {
    CategoryCoder coder;
    for (std::size_t row = 0; row < block.rows; ++row) coder.add(category(block, row, field, room));
    columns.push_back(std::move(coder).finish());
  }
  return columns;
}

void BlockParser::profile(const BlockView& block, std::size_t rows, double* values,
                          std::vector<Profile>& profiles) const {
  profiles.assign(spellings.size(), {});
  if (rows == 0) return;
  std::vector<DecimalColumn> numeric;
  numeric.reserve(spellings.size());
  for (std::size_t k = 0; k < spellings.size(); ++k) {
    if (!profiled[k]) continue;
    if (seems_without_numbers(block, rows, k)) {
      count_each(block, k, {values + k * rows, rows}, profiles[k]);
    } else {
      numeric.push_back({k, spellings[k].plain_decimal(), values + k * rows});
    }
  }
  read_plain(block, rows, numeric);
  for (const DecimalColumn& of : numeric)
    count_rest(block, of.column, {of.values, rows}, profiles[of.column]);
  if (block.is_text()) add_open_marks(block, rows, numeric, profiles);
}

void BlockParser::add_open_marks(const BlockView& block, std::size_t rows,
                                 std::span<const DecimalColumn> columns,
                                 std::span<Profile> profiles) const {
  const auto settles_marks = [&](const DecimalColumn& of) {
    const Profile& profile = profiles[of.column];
    return profile.of(Clue::point).count + profile.of(Clue::comma).count > 0;
  };
  if (columns.empty() || std::ranges::any_of(columns, settles_marks)) return;
  const bool has_points = block.whole_text.find('.') != std::string_view::npos;
  for (const DecimalColumn& of : columns) {
    Profile& profile = profiles[of.column];
    const bool may_have_mark = of.decimal == ',' || (of.decimal == '.' && has_points);
    if (!may_have_mark || profile.min() <= -1000 || profile.max() >= 1000) continue;
    Tally& counted = profile.of(of.decimal == '.' ? Clue::point_or_group : Clue::comma_or_group);
    const Tally open = count_open_marks(block, of.column, of.decimal, {of.values, rows});
    if (open.count > counted.count) counted = open;
  }
}

bool BlockParser::seems_without_numbers(const BlockView& block, std::size_t rows,
                                        std::size_t column) const {
  const auto is_no_number = [&](std::size_t row) {
    const std::string_view text = block.cell(row, column);
    return reader_.is_plain_word(text) || starts_as_iso_date(text);
  };
  return block.is_text() && spellings[column].unit.empty() && is_no_number(0) &&
         is_no_number(rows - 1);
}

inline double BlockParser::count_cell(const BlockView& block, std::size_t row, std::size_t column,
                                      Profile& profile) const {
  const Cell found = cell(block, row, column);
  const Tally here{1, static_cast<RowNumber>(row)};
  profile.of(found.form).add(here);
  if (found.clue != Clue::none) profile.of(found.clue).add(here);
  if (found.form == CellForm::word && samples_words[column]) {
    std::string room;
    profile.words.add(trim_blanks(block.text(row, column, room)));
  }
  if (found.padded || (found.form != CellForm::word && found.form != CellForm::date)) {
    std::string room;
    profile.habits.add(block.text(row, column, room), found, spellings[column].unit);
  }
  return found.value;
}

void BlockParser::count_rest(const BlockView& block, std::size_t column, std::span<double> values,
                             Profile& profile) const {
  if (block.typed != nullptr && block.typed->is_blank(column)) {
    profile.of(CellForm::missing).add({std::ssize(values), 0});
    return;
  }
  Tally plain{std::ssize(values), 0};
  while (plain.first < plain.count && std::isnan(values[plain.first])) ++plain.first;
  replace_nans(values, [&](std::size_t row) {
    --plain.count;
    return count_cell(block, row, column, profile);
  });
  profile.of(CellForm::number).add(plain);
  sum_up(block, column, values, profile);
}

void BlockParser::count_each(const BlockView& block, std::size_t column, std::span<double> values,
                             Profile& profile) const {
  std::ranges::fill(values, no_value);
  const std::string_view* const cells = &block.cells[column];
  const std::size_t step = block.columns;
  const bool samples = samples_words[column];
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::size_t first = row;
    while (!samples && row < values.size() && reader_.is_plain_word(cells[row * step])) ++row;
    if (row > first) {
      profile.of(CellForm::word)
          .add({static_cast<RowNumber>(row - first), static_cast<RowNumber>(first)});
    }
    if (row < values.size()) values[row] = count_cell(block, row, column, profile);
  }
  sum_up(block, column, values, profile);
}

void BlockParser::sum_up(const BlockView& block, std::size_t column, std::span<const double> values,
                         Profile& profile) const {
  if (profile.of(profile.main_form()).count == 0) return;
  profile.low = simd().find_lowest(values, 1);
  profile.high = simd().find_lowest(values, -1);
  profile.whole = simd().are_whole(values);
  profile.rising = rises(values);

  const Clue mark = spellings[column].decimal == '.' ? Clue::point : Clue::comma;
  if (block.is_text() && profile.main_form() == CellForm::number &&
      shows_mark(block, column, mark, reader_, spellings[column], values, profile.whole)) {
    const RowNumber with_clue = profile.of(Clue::point).count + profile.of(Clue::comma).count;
    profile.of(mark).count +=
        std::max<RowNumber>(profile.of(CellForm::number).count - with_clue, 0);
  }
}

}  // namespace lpexplain::io
