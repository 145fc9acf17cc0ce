#include "io/table/missing_codes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "data/doubt.hpp"
#include "io/source/message.hpp"

namespace lpexplain::io {
namespace {

/// An array of floats holds -999.9 rounded.
std::string code_text(double value) { return number_text(round_to_digits(value, 7)); }

/// A run of one digit, as in -99.9 and 8888; the limit of an integer; a huge fill value; or a
/// logger's own.
bool is_customary_code(double value) {
  constexpr std::array others = {999.25,  6999.0,  7999.0,     9998.0, 32767.0,
                                 32768.0, 65535.0, 0x1p31 - 1, 0x1p31, 0x1p32 - 1};
  const double size = std::abs(value);
  if (size < (value < 0 ? 99 : 999)) return false;
  if (value == -200 || size >= 1e20 || contains(others, size)) return true;
  std::string digits = is_whole(size) ? number_text(size) : code_text(size);
  std::erase(digits, '.');
  return digits.front() >= '7' && digits.find_first_not_of(digits.front()) == std::string::npos;
}

/// 999, -99.9 and the like, which hardly any reading hits by chance.
bool is_all_nines(double value) {
  return code_text(value).find_first_not_of("-9.") == std::string::npos;
}

/// Codes of surveys, buoys and bytes, which are everyday readings too.
bool is_short_code(double value) {
  constexpr std::array codes = {99.0, 99.9, 99.99, 255.0, 777.0, 888.0, 997.0, 998.0};
  return contains(codes, value);
}

/// A number at or beyond one end of a column, set against the column's other values.
struct ColumnEnd {
  ColumnEnd(const ColumnProfile& column, double number) : value(number) {
    // A second code may lie at the other end.
    const auto inner = [&](const Extreme& end, double sign) {
      const double last = sign * end.value;
      if (last == value) cells = end.count;
      const bool is_code = last == value || (sign * last < 0 && is_customary_code(last));
      return is_code ? sign * end.next : last;
    };
    low = inner(column.low, 1);
    high = inner(column.high, -1);
    varied = column.low.next < -column.high.next;
    const double next = value < 0 ? low : high;
    hides_code = varied && cells > 1 && is_customary_code(value) && is_customary_code(next);
  }

  /// Whether it is further from the others than `times` their width. Halves cannot overflow.
  [[nodiscard]] bool is_beyond(double times) const {
    return std::max(low / 2 - value / 2, value / 2 - high / 2) > times * (high / 2 - low / 2);
  }
  [[nodiscard]] bool has_wrong_sign() const { return value < 0 && low >= 0; }
  [[nodiscard]] bool dwarfs() const {
    return low > high || std::abs(value) / 10 > std::max(std::abs(low), std::abs(high));
  }
  /// Among three or four levels, as of a flag or a grade, a wide step means nothing.
  [[nodiscard]] bool is_far() const { return varied && is_beyond(1); }
  /// Enough for a number that is known to be a code elsewhere.
  [[nodiscard]] bool is_apart() const {
    if (!varied) return dwarfs();
    if (hides_code && value < 0 && low - value > 1) return true;
    return has_wrong_sign() || is_far() || (is_beyond(0.2) && is_customary_code(value));
  }

  /// Whether this column alone shows a customary code to be one.
  [[nodiscard]] bool is_proof() const {
    if (value < 0) {
      if (hides_code && is_apart()) return true;
      // However wide the readings spread, they do not skip from 0 to just this negative.
      if (varied && has_wrong_sign() && (cells > 1 || is_all_nines(value))) return true;
      return (is_far() && (cells > 1 || has_wrong_sign() || is_beyond(3))) ||
             (low < high && cells > 1 && dwarfs());
    }
    // A top price is real, and may well be all nines. So is a lone wild value that is not.
    const bool prices = code_text(low).ends_with('9') && code_text(high).ends_with('9') &&
                        is_whole(high) == is_whole(value) && is_whole(low) == is_whole(value);
    return varied && is_beyond(3) && !prices && (cells > 1 || (dwarfs() && is_all_nines(value)));
  }

  double value;
  RowNumber cells = 0;
  double low = 0, high = 0;  ///< Of the others. Crossed if there are none.
  bool varied = false;
  bool hides_code = false;  ///< The next value is customary too, so the readings' range is unknown.
};

/// A number that is the lowest or the highest of some columns.
struct Suspect {
  [[nodiscard]] std::ptrdiff_t count(bool (ColumnEnd::*holds)() const) const {
    return std::ranges::count_if(ends, holds);
  }
  [[nodiscard]] RowNumber most_cells() const {
    return std::ranges::max(ends, {}, &ColumnEnd::cells).cells;
  }
  /// The columns in which it is the only negative number, and no next step below 0.
  [[nodiscard]] std::ptrdiff_t impossible() const {
    return std::ranges::count_if(ends, [](const ColumnEnd& end) {
      return end.has_wrong_sign() && is_whole(end.value) &&
             (end.is_far() || (end.varied && end.low > 0 && end.is_beyond(0.2)));
    });
  }
  /// A floor or a scale's end is the extreme of many columns, and close to the rest in most.
  [[nodiscard]] bool is_mostly_apart() const {
    return 2 * count(&ColumnEnd::is_apart) > std::ssize(ends);
  }

  [[nodiscard]] bool is_sure() const {
    const double value = ends.front().value;
    const std::ptrdiff_t far = count(&ColumnEnd::is_far);
    if (count(&ColumnEnd::is_apart) == 0) return false;
    if (is_customary_code(value))
      return count(&ColumnEnd::is_proof) > 0 || (far > 1 && most_cells() > 1);
    return impossible() >= (most_cells() > 1 ? 2 : 4) && is_mostly_apart();
  }

  [[nodiscard]] bool is_doubtful(RowNumber rows) const {
    const double value = ends.front().value;
    const std::ptrdiff_t far = count(&ColumnEnd::is_far);
    if (ends.front().hides_code && 100 * most_cells() >= rows) return true;
    const auto is_lone_negative = [](const ColumnEnd& end) {
      return end.varied && end.has_wrong_sign();
    };
    if (is_customary_code(value)) return far > 0 || std::ranges::any_of(ends, is_lone_negative);
    if (far == 0) return false;
    const auto repeats_far_out = [](const ColumnEnd& end) {
      return end.cells > 1 && end.varied && end.value > end.high && end.is_beyond(3);
    };
    if (is_short_code(value) && std::ranges::any_of(ends, repeats_far_out)) return true;
    // Zero is the natural floor of counts and widths, and now and then a distant one.
    if (value == 0 && 2 * far <= std::ssize(ends)) return false;
    return most_cells() > 1 && 100 * most_cells() >= rows && (far > 1 || impossible() > 0);
  }

  std::vector<ColumnEnd> ends;
  std::vector<std::size_t> columns;
};

std::map<double, Suspect> find_suspects(std::span<const Profile* const> columns) {
  std::map<double, Suspect> suspects;
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (columns[k] == nullptr) continue;
    const auto consider = [&](double value) {
      suspects[value].ends.emplace_back(*columns[k], value);
      suspects[value].columns.push_back(k);
    };
    consider(columns[k]->min());
    if (columns[k]->max() != columns[k]->min()) consider(columns[k]->max());
  }
  return suspects;
}

std::string places_text(const TableReader& reader, RowNumber cells,
                        std::span<const std::size_t> columns) {
  std::vector<std::string> names;
  for (const std::size_t column : columns) names.push_back(reader.name(column));
  return fmt::format("{} of {}", count_text(cells, "cell"), listed(names));
}

void note_taken_codes(const TableReader& reader, std::span<const std::size_t> columns,
                      std::vector<Note>& notes) {
  std::vector<std::size_t> holders;
  std::vector<std::string> codes;
  RowNumber cells = 0;
  for (const std::size_t column : columns) {
    const RowNumber own = reader.profile(column).of(Clue::code).count;
    if (own == 0) continue;
    cells += own;
    holders.push_back(column);
    for (const double code : reader.spelling(column).spelling.codes)
      codes.push_back(is_whole(code) ? number_text(code) : code_text(code));
  }
  if (cells == 0) return;
  codes = sorted_distinct(std::move(codes));
  const bool one = codes.size() == 1;
  notes.push_back(
      {Note::Level::warning,
       fmt::format("{} {} for missing, and {} treated as missing in {}. --keep-codes takes {}.",
                   fmt::join(codes, " and "), one ? "looks like a code" : "look like codes",
                   one ? "is" : "are", places_text(reader, cells, holders),
                   one ? "it as a real value" : "them as real values")});
}

}  // namespace

std::vector<double> find_codes(std::span<const Profile* const> columns) {
  std::vector<double> codes;
  for (const auto& [value, suspect] : find_suspects(columns)) {
    if (suspect.is_sure()) codes.push_back(value);
  }
  return codes;
}

bool holds_code(const Profile& column, double code) {
  const ColumnEnd end(column, code);
  return end.cells > 0 && end.is_apart();
}

bool may_hold_code(std::span<const double> values) {
  ColumnProfile part;
  part.low = simd().find_lowest(values, 1);
  part.high = simd().find_lowest(values, -1);
  return may_hold_code(part);
}

bool may_hold_code(const ColumnProfile& part) {
  const auto may_be_one = [&](double value) {
    if (!is_customary_code(value) && !(value < 0 && is_whole(value))) return false;
    // What is apart from all the readings is apart from these.
    const ColumnEnd end(part, value);
    return !end.varied || end.is_apart();
  };
  return part.low.count > 0 && (may_be_one(part.min()) || may_be_one(part.max()));
}

std::vector<MissingCode> taken_codes(const TableReader& reader,
                                     std::span<const std::size_t> columns) {
  std::vector<double> values;
  for (const std::size_t column : columns) {
    const std::vector<double>& own = reader.spelling(column).spelling.codes;
    values.insert(values.end(), own.begin(), own.end());
  }
  std::vector<MissingCode> codes;
  for (const double value : sorted_distinct(std::move(values))) {
    MissingCode& code = codes.emplace_back(MissingCode{value});
    for (const std::size_t column : columns) {
      if (!contains(reader.spelling(column).spelling.codes, value) &&
          !ColumnEnd(reader.profile(column), value).is_apart())
        code.real_in.push_back(reader.name(column));
    }
  }
  return codes;
}

std::vector<Note> code_notes(const TableReader& reader, std::span<const std::size_t> columns) {
  constexpr std::size_t most_notes = 3;
  std::vector<Note> notes;
  if (reader.options().keep_codes) return notes;
  note_taken_codes(reader, columns, notes);

  std::vector<const Profile*> in_use(reader.info().columns.size());
  for (const std::size_t column : columns) in_use[column] = reader.readings(column);
  for (const auto& [value, suspect] : find_suspects(in_use)) {
    if (notes.size() == most_notes || !suspect.is_doubtful(reader.rows())) continue;
    RowNumber cells = 0;
    for (const ColumnEnd& end : suspect.ends) cells += end.cells;
    const Doubt doubt{fmt::format("{} may be a code for missing: it lies far from the rest, in {}",
                                  value, places_text(reader, cells, suspect.columns)),
                      fmt::format("--missing {}", value)};
    notes.push_back(doubt.warn("It counts as a real value"));
  }
  return notes;
}

}  // namespace lpexplain::io
