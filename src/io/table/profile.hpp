#pragma once

// What a column holds, gathered block by block.

#include <array>
#include <cstddef>

#include "io/cells/cell.hpp"
#include "io/cells/simd.hpp"
#include "io/source/tally.hpp"

namespace lpexplain::io {

struct Profile {
  std::array<Tally, kind_count> kinds;
  std::array<Tally, clue_count> clues;
  Extreme low;
  Extreme high;        ///< Of the values negated.
  bool whole = true;   ///< No value has a fraction.
  bool rising = true;  ///< Each value is above the one before.

  Tally& of(Kind kind) { return kinds[static_cast<std::size_t>(kind)]; }
  Tally& of(Clue clue) { return clues[static_cast<std::size_t>(clue)]; }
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

}  // namespace lpexplain::io
