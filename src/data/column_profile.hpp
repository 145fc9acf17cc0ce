#pragma once

// What a column's cells are like, in bounded memory. Profiles of consecutive rows add up to the
// same profile wherever the rows were cut.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "data/word_sample.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// How one cell is spelled. The first three have a value: a time is in hours, and a date in days
/// since 1970-01-01.
enum class CellForm : std::uint8_t { number, time, date, word, infinite, missing };
constexpr std::size_t form_count = 6;
constexpr bool has_value(CellForm form) { return form <= CellForm::date; }

/// Written so that it need not call the maths library. From 2^52 on, every double is whole.
inline bool is_whole(double value) {
  return !(std::abs(value) < 0x1p52) ||
         value == static_cast<double>(static_cast<std::int64_t>(value));
}

/// How often something occurs, and the row or line where it first does.
struct Tally {
  RowNumber count = 0;
  RowNumber first = 0;

  /// `other` counts its places from `origin`.
  void add(const Tally& other, RowNumber origin = 0) {
    if (other.count > 0 && (count == 0 || origin + other.first < first))
      first = origin + other.first;
    count += other.count;
  }
};

/// The lowest value, how often it occurs, and the next above it.
struct Extreme {
  double value = std::numeric_limits<double>::infinity();
  double next = std::numeric_limits<double>::infinity();
  std::int64_t count = 0;

  /// Passes over NaN.
  void add(double seen, std::int64_t times = 1) {
    if (seen < value) {
      *this = {seen, value, times};
    } else if (seen == value) {
      count += times;
    } else if (seen < next) {
      next = seen;
    }
  }
};

struct ColumnProfile {
  std::array<Tally, form_count> forms;
  Extreme low;
  Extreme high;        ///< Of the values negated.
  bool whole = true;   ///< No value has a fraction.
  bool rising = true;  ///< Each value is above the one before.
  WordSample words;

  Tally& of(CellForm form) { return forms[static_cast<std::size_t>(form)]; }
  [[nodiscard]] const Tally& of(CellForm form) const {
    return forms[static_cast<std::size_t>(form)];
  }
  [[nodiscard]] double min() const { return low.value; }
  [[nodiscard]] double max() const { return -high.value; }
  [[nodiscard]] RowNumber rows() const;

  /// The most common of number, time and date.
  [[nodiscard]] CellForm main_form() const;
  /// The words, and the values of another form than `form`.
  [[nodiscard]] Tally strays(CellForm form) const;

  /// `later` counts its rows from `first_row`.
  void add(const ColumnProfile& later, RowNumber first_row);
};

}  // namespace lpexplain
