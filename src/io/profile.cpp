#include "io/profile.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain::io {
namespace {

void record_cell(Profile& profile, const Cell& cell, std::size_t row) {
  profile.kinds[static_cast<std::size_t>(cell.kind)].add({1, static_cast<RowNumber>(row)});
  profile.clues[static_cast<std::size_t>(cell.clue)].add({1, static_cast<RowNumber>(row)});
}

void profile_text(const Block& block, std::size_t column, const CellReader& reader,
                  const Spelling& spelling, std::span<double> values, Profile& profile) {
  const char decimal = spelling.decimal;
  const Clue own_mark = decimal == '.' ? Clue::point : Clue::comma;
  const std::string_view* const cells = &block.cells[column];
  const std::size_t step = block.columns;
  // Once a number has shown the decimal mark to be right, plain ones need only be counted.
  bool mark_shown = false;
  Tally plain;
  for (std::size_t row = 0; row < values.size(); ++row) {
    const std::string_view text = cells[row * step];
    if (!spelling.compact_dates && read_plain_number(text, decimal, values[row]) &&
        !reader.is_code(values[row]) &&
        (mark_shown || std::find(text.begin(), text.end(), decimal) == text.end())) {
      plain.add({1, static_cast<RowNumber>(row)});
      continue;
    }
    const Cell cell = reader.read(text, spelling);
    mark_shown |= cell.clue == own_mark;
    values[row] = cell.value;
    record_cell(profile, cell, row);
  }
  profile.kinds[static_cast<std::size_t>(Kind::number)].add(plain);
  if (mark_shown) profile.clues[static_cast<std::size_t>(own_mark)].add(plain);
}

void profile_numbers(const Block& block, std::size_t column, const CellReader& reader,
                     std::span<double> values, Profile& profile) {
  Tally plain;
  for (std::size_t row = 0; row < values.size(); ++row) {
    values[row] = block.numbers[column * block.rows + row];
    if (std::isfinite(values[row]) && !reader.is_code(values[row])) {
      plain.add({1, static_cast<RowNumber>(row)});
    } else {
      record_cell(profile, reader.read(values[row]), row);
      values[row] = no_value;
    }
  }
  profile.kinds[static_cast<std::size_t>(Kind::number)].add(plain);
}

void profile_values(std::span<const double> values, Profile& profile) {
  Extreme low;
  Extreme high;
  bool whole = true;
  bool rising = true;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    rising &= -value < high.value;
    if (whole) whole = value == std::trunc(value);
    low.add(value);
    high.add(-value);
  }
  profile.low = low;
  profile.high = high;
  profile.whole = whole;
  profile.rising = rising;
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

Profile profile_column(const Block& block, std::size_t column, const CellReader& reader,
                       const Spelling& spelling, std::span<double> values) {
  Profile profile;
  if (values.empty()) return profile;
  if (block.is_text()) {
    profile_text(block, column, reader, spelling, values, profile);
  } else {
    profile_numbers(block, column, reader, values, profile);
  }
  profile_values(values, profile);
  return profile;
}

}  // namespace lpexplain::io
