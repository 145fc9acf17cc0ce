#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace lpexplain {

/// Rows with the very same two values, which one dot would hide.
struct RepeatedPoint {
  std::size_t count = 0;
  std::pair<double, double> values;
  auto operator<=>(const RepeatedPoint&) const = default;
};

/// The three largest repeats in columns `x` and `y`, of those with `least` and about 4% of `rows`.
std::vector<RepeatedPoint> find_repeated_points(std::span<const double> x,
                                                std::span<const double> y,
                                                std::span<const std::size_t> rows,
                                                std::size_t least);

}  // namespace lpexplain
