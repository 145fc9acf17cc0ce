#pragma once

// Passes over a column's values, on vector instructions.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace lpexplain::io {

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

/// Fills a new `low` from `values`, and a new `high` from their negations.
void find_extremes(std::span<const double> values, Extreme& low, Extreme& high);

/// The first NaN from `from` on, or the size.
std::size_t find_nan(std::span<const double> values, std::size_t from);

}  // namespace lpexplain::io
