#pragma once

// What a column holds, gathered block by block.

#include <array>
#include <cstddef>
#include <limits>
#include <span>

#include "io/cell.hpp"
#include "io/source.hpp"

namespace lpexplain::io {

/// The lowest value, how often it occurs, and the next above it.
struct Extreme {
  double value = std::numeric_limits<double>::infinity();
  double next = std::numeric_limits<double>::infinity();
  RowNumber count = 0;

  void add(double seen, RowNumber times = 1) {
    if (seen >= next) return;
    if (seen < value) {
      *this = {seen, value, times};
    } else if (seen == value) {
      count += times;
    } else {
      next = seen;
    }
  }
};

struct Profile {
  std::array<Tally, kind_count> kinds;
  std::array<Tally, clue_count> clues;
  Extreme low;
  Extreme high;        ///< Of the values negated.
  bool whole = true;   ///< No value has a fraction.
  bool rising = true;  ///< Each value is above the one before.

  [[nodiscard]] const Tally& of(Kind kind) const { return kinds[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] const Tally& of(Clue clue) const { return clues[static_cast<std::size_t>(clue)]; }
  [[nodiscard]] double min() const { return low.value; }
  [[nodiscard]] double max() const { return -high.value; }

  /// The most common of number, time and date.
  [[nodiscard]] Kind main_kind() const;
  /// The words, and the values of another kind than `kind`.
  [[nodiscard]] Tally strays(Kind kind) const;

  /// `later` counts its rows from `first_row`.
  void add(const Profile& later, RowNumber first_row);
};

/// A column, read as values of one kind. Cells of any other kind are missing.
struct Field {
  std::size_t column = 0;
  Kind kind = Kind::number;
};

Cell read_cell(const Block& block, std::size_t row, std::size_t column, const CellReader& reader,
               const Spelling& spelling);

void read_column(const Block& block, Field field, const CellReader& reader,
                 const Spelling& spelling, std::span<double> values);

/// Profiles as many rows of a column as `values` has room for, and puts their values there.
Profile profile_column(const Block& block, std::size_t column, const CellReader& reader,
                       const Spelling& spelling, std::span<double> values);

}  // namespace lpexplain::io
