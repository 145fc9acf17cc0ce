#include "io/profile.hpp"

#include <algorithm>
#include <cmath>

#include "io/decimals.hpp"

namespace lpexplain::io {
namespace {

/// The quick reading of a column: plain numbers get their values, and all else NaN.
void read_plain_cells(const Block& block, std::size_t column, const CellReader& reader,
                      const Spelling& spelling, std::span<double> values) {
  if (!block.is_text()) {
    std::transform(&block.numbers[column * block.rows],
                   &block.numbers[column * block.rows] + values.size(), values.begin(),
                   [](double number) { return std::isfinite(number) ? number : no_value; });
  } else if (spelling.compact_dates) {
    std::fill(values.begin(), values.end(), no_value);
  } else {
    read_decimals(block.whole_text, &block.cells[column], block.columns, spelling.decimal, values);
  }
  if (reader.has_codes()) {
    std::replace_if(
        values.begin(), values.end(), [&](double value) { return reader.is_code(value); },
        no_value);
  }
}

/// Written so that it need not call the maths library. From 2^52 on, every double is whole.
bool is_whole(double value) {
  return !(std::abs(value) < 0x1p52) ||
         value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// Plain numbers come without clues. A few of them tell whether their mark is beyond doubt.
bool shows_own_mark(const Block& block, std::size_t column, Clue own_mark,
                    std::span<const double> values, bool whole) {
  constexpr std::size_t few = 24;
  std::size_t tried = 0;
  for (std::size_t row = 0; row < values.size() && tried < 2 * few && (row < few || !whole);
       ++row) {
    if (std::isnan(values[row]) || (row >= few && is_whole(values[row]))) continue;
    const std::string_view text = block.cells[row * block.columns + column];
    if (decimal_clue(text.substr(text.starts_with('-') ? 1 : 0)) == own_mark) return true;
    ++tried;
  }
  return false;
}

bool rises(std::span<const double> values) {
  double last = -std::numeric_limits<double>::infinity();
  for (const double value : values) {
    if (value <= last) return false;
    if (!std::isnan(value)) last = value;
  }
  return true;
}

}  // namespace

Kind Profile::main_kind() const {
  return std::max({Kind::number, Kind::time, Kind::date},
                  [&](Kind a, Kind b) { return of(a).count < of(b).count; });
}

Tally Profile::strays(Kind kind) const {
  Tally strays;
  for (const Kind other : {Kind::number, Kind::time, Kind::date, Kind::word}) {
    if (other != kind) strays.add(of(other));
  }
  return strays;
}

void Profile::add(const Profile& later, RowNumber first_row) {
  for (std::size_t k = 0; k < kind_count; ++k) kinds[k].add(later.kinds[k], first_row);
  for (std::size_t k = 0; k < clue_count; ++k) clues[k].add(later.clues[k], first_row);
  whole &= later.whole;
  rising &= later.rising && later.min() > max();
  low.add(later.low.value, later.low.count);
  low.add(later.low.next);
  high.add(later.high.value, later.high.count);
  high.add(later.high.next);
}

Cell read_cell(const Block& block, std::size_t row, std::size_t column, const CellReader& reader,
               const Spelling& spelling) {
  return block.is_text() ? reader.read_fast(block.cells[row * block.columns + column], spelling)
                         : reader.read(block.numbers[column * block.rows + row]);
}

void read_column(const Block& block, Field field, const CellReader& reader,
                 const Spelling& spelling, std::span<double> values) {
  if (values.empty()) return;
  read_plain_cells(block, field.column, reader, spelling, values);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (field.kind == Kind::number && !std::isnan(values[row])) continue;
    const Cell cell = read_cell(block, row, field.column, reader, spelling);
    values[row] = cell.kind == field.kind ? cell.value : no_value;
  }
}

Profile profile_column(const Block& block, std::size_t column, const CellReader& reader,
                       const Spelling& spelling, std::span<double> values) {
  Profile profile;
  if (values.empty()) return profile;
  read_plain_cells(block, column, reader, spelling, values);

  Extreme low;
  Extreme high;
  Tally plain{std::ssize(values), std::find_if_not(values.begin(), values.end(), [](double value) {
                                    return std::isnan(value);
                                  }) - values.begin()};
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (values[row] >= low.next && -values[row] >= high.next) continue;  // Nearly every cell.
    if (std::isnan(values[row])) {
      const Cell cell = read_cell(block, row, column, reader, spelling);
      const Tally here{1, static_cast<RowNumber>(row)};
      profile.kinds[static_cast<std::size_t>(cell.kind)].add(here);
      profile.clues[static_cast<std::size_t>(cell.clue)].add(here);
      --plain.count;
      values[row] = cell.value;
      if (!has_value(cell.kind)) continue;
    }
    low.add(values[row]);
    high.add(-values[row]);
  }
  profile.kinds[static_cast<std::size_t>(Kind::number)].add(plain);
  profile.low = low;
  profile.high = high;
  profile.whole = std::all_of(values.begin(), values.end(), is_whole);
  profile.rising = rises(values);

  const Clue own_mark = spelling.decimal == '.' ? Clue::point : Clue::comma;
  if (block.is_text() && profile.main_kind() == Kind::number &&
      shows_own_mark(block, column, own_mark, values, profile.whole)) {
    const RowNumber unclued = profile.of(Kind::number).count - profile.of(Clue::point).count -
                              profile.of(Clue::comma).count;
    profile.clues[static_cast<std::size_t>(own_mark)].add({std::max<RowNumber>(unclued, 0), 0});
  }
  return profile;
}

}  // namespace lpexplain::io
