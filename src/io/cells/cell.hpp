#pragma once

// What one cell of text means.

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/ascii.hpp"
#include "data/column_profile.hpp"
#include "lpexplain/read.hpp"

namespace lpexplain::io {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// What a cell shows, or leaves open, about how its column is spelled.
enum class Clue : std::uint8_t {
  none,
  point,           ///< 1.5
  comma,           ///< 1,5
  point_or_group,  ///< 1.234
  comma_or_group,  ///< 1,234
  day_first,       ///< 13/01/2024
  month_first,     ///< 01/13/2024
  either_order,    ///< 01/02/2024
  dotted_time,     ///< 18.00.00
  short_time,      ///< 18:30
  over_a_day,      ///< 47:10, or 1:23.4: no time of day
  early_time,      ///< 1:16:19, under ten hours
  late_time,       ///< 18:30:00, or 6:30 pm
  pandas_days,     ///< 2 days 03:10:00
  python_days,     ///< 2 days, 3:10:00
  code,            ///< A number among Spelling::codes
};
constexpr std::size_t clue_count = 16;

struct Cell {
  CellForm form = CellForm::word;
  double value = no_value;
  Clue clue = Clue::none;
  bool padded = false;  ///< A frame's text has blanks round it, or is "".
};

/// How a column's cells are read where they could mean two things.
struct Spelling {
  char decimal = '.';
  DateOrder order = DateOrder::day_first;
  bool dotted_times = false;   ///< 10.03.04 is a time, not a date.
  bool compact_dates = false;  ///< 20040310 is a date, not a number.
  /// As in "12 kg" or "USD 12". A cell with another unit is a word.
  std::string unit;
  bool decimal_in_doubt = false;  ///< Every number with a mark must give its clue.
  bool minutes = false;           ///< 47:10 is minutes and seconds, and times are in minutes.
  bool literal = false;           ///< NA and the like are words, unless an option names them.
  bool days_in_hours = false;     ///< 2 days 03:10:00 is hours, like the times beside it.
  std::vector<double> codes;      ///< Numbers that mean no value here, though no option says so.

  /// The mark of the numbers that need no clue; or '\0', which no number has.
  [[nodiscard]] char plain_decimal() const { return decimal_in_doubt ? '\0' : decimal; }
};

/// Reads a finite number with no ornament.
inline bool read_plain_number(std::string_view text, char decimal, double& value) {
  const char* const end = text.data() + text.size();
  const fast_float::parse_options format(fast_float::chars_format::general, decimal);
  const auto [stop, error] = fast_float::from_chars_advanced(text.data(), end, value, format);
  return error == std::errc() && stop == end && std::isfinite(value);
}

/// Reads a number as people write them: 1 234,5 or $1,234.50 or (12) or 5%. `decimal` only settles
/// a case such as 1,234.
std::optional<Cell> read_number(std::string_view text, char decimal);

/// What the points and commas of an unsigned number show.
Clue decimal_clue(std::string_view text);

/// Reads a date, a time of day, both, or a duration.
std::optional<Cell> read_moment(std::string_view text, const Spelling& spelling);

/// As 2024-03-10 does, and no number.
inline bool starts_as_iso_date(std::string_view text) {
  return text.size() >= 10 && text[4] == '-' && text[7] == '-';
}

/// As `read_moment`, but sooner, and for just 2024-03-10 and 2024-03-10 18:30:00. Else NaN.
double read_plain_date(std::string_view text);

/// Also takes off no-break spaces.
std::string_view trim_blanks(std::string_view text);

/// Knows which cells mean no value.
class CellReader {
 public:
  explicit CellReader(const FormatOptions& options);

  [[nodiscard]] Cell read(std::string_view text, const Spelling& spelling) const;
  /// The same, but that a plain number comes without its clue.
  [[nodiscard]] Cell read_fast(std::string_view text, const Spelling& spelling) const {
    if (starts_as_iso_date(text) && !may_be_missing(text)) {
      if (const double days = read_plain_date(text); !std::isnan(days))
        return {CellForm::date, days};
    }
    double number = 0;
    const bool plain =
        !spelling.compact_dates && read_plain_number(text, spelling.plain_decimal(), number);
    return plain ? read(number) : read(text, spelling);
  }
  /// As `read_fast`, for a cell that is as likely to be a word.
  [[nodiscard]] Cell read_any(std::string_view text, const Spelling& spelling) const {
    return is_plain_word(text) && spelling.unit.empty() ? Cell{CellForm::word}
                                                        : read_fast(text, spelling);
  }
  [[nodiscard]] Cell read(double number) const {
    if (std::isnan(number) || is_code(number)) return {CellForm::missing};
    return std::isinf(number) ? Cell{CellForm::infinite} : Cell{CellForm::number, number};
  }

  /// `literal` is as in Spelling.
  [[nodiscard]] bool is_missing(std::string_view text, bool literal = false) const {
    return may_be_missing(text) && read(text, {.literal = literal}).form == CellForm::missing;
  }

  /// Whether `read` would give a word, as far as a glance tells. It does for nearly all.
  [[nodiscard]] bool is_plain_word(std::string_view text) const {
    if (text.empty()) return false;
    const auto first = static_cast<unsigned char>(text.front());
    const auto last = static_cast<unsigned char>(text.back());
    if (last <= ' ' || last == 0xA0) return false;
    if ((word_lengths_[first] & length_bit(text.size())) != 0) [[likely]]
      return true;
    return is_letter(text.front()) && !may_be_missing(text) && !starts_as_value(text);
  }

  /// Whether --missing names this number.
  [[nodiscard]] bool is_code(double number) const {
    for (const double code : codes_) {
      if (number == code) return true;
    }
    return false;
  }
  /// Puts NaN in place of such numbers.
  void clear_codes(std::span<double> numbers) const;

 private:
  /// As "inf" and "March 15" do.
  static bool starts_as_value(std::string_view word);
  /// Rules out most cells by their first byte and their length.
  [[nodiscard]] bool may_be_missing(std::string_view text) const {
    return text.empty() ||
           (lengths_[static_cast<unsigned char>(text.front())] & length_bit(text.size())) != 0 ||
           text.back() == '\xA0';
  }
  static std::uint64_t length_bit(std::size_t length) { return std::uint64_t{1} << length % 64; }
  [[nodiscard]] bool is_missing_word(std::string_view text, bool literal) const;

  std::array<std::uint64_t, 256> lengths_{};  ///< Of the missing cells that start with each byte.
  std::array<std::uint64_t, 256> word_lengths_{};  ///< At which each byte starts nothing but words.
  std::vector<std::string> words_;
  std::size_t default_words_ = 0;  ///< So many of them lead.
  std::vector<double> codes_;
};

}  // namespace lpexplain::io
