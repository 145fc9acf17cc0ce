#pragma once

#include <array>
#include <cstddef>

#include "data/column_profile.hpp"
#include "io/cells/cell.hpp"

namespace lpexplain::io {

/// A column's profile, with what its cells show about how it is spelled.
struct Profile : ColumnProfile {
  std::array<Tally, clue_count> clues;

  using ColumnProfile::of;
  Tally& of(Clue clue) { return clues[static_cast<std::size_t>(clue)]; }
  [[nodiscard]] const Tally& of(Clue clue) const { return clues[static_cast<std::size_t>(clue)]; }

  void add(const Profile& later, RowNumber first_row) {
    ColumnProfile::add(later, first_row);
    for (std::size_t k = 0; k < clue_count; ++k) clues[k].add(later.clues[k], first_row);
  }
};

}  // namespace lpexplain::io
