#pragma once

#include "base/lists.hpp"
#include "runtime/random.hpp"

namespace lpexplain::bench {

/// From 0 to 1, and bell-shaped: uniform columns would grow wider trees than real ones do.
inline Matrix<float> random_cells(std::size_t rows, std::size_t columns) {
  RandomStream random(rows, Purpose::self_check, columns);
  Matrix<float> cells(rows, columns);
  for (float& cell : cells.cells())
    cell = (random.unit() + random.unit() + random.unit() + random.unit()) / 4;
  return cells;
}

inline Matrix<std::int32_t> random_indices(std::size_t rows, std::size_t columns,
                                           std::size_t bound) {
  RandomStream random(bound, Purpose::self_check, columns);
  Matrix<std::int32_t> cells(rows, columns);
  for (std::int32_t& cell : cells.cells()) cell = static_cast<std::int32_t>(random.below(bound));
  return cells;
}

}  // namespace lpexplain::bench
