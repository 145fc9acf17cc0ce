#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

namespace lpexplain {

/// Sorts floats, of which none is NaN. From a few hundred on, it is several times as fast as
/// std::sort.
inline void radix_sort(std::vector<float>& values) {
  constexpr std::size_t worthwhile = 192;
  if (values.size() < worthwhile) return std::sort(values.begin(), values.end());

  // With its sign flipped, and all else too if it is negative, a float orders as its bits do.
  const auto digit = [](float value, int place) {
    const auto bits = std::bit_cast<std::int32_t>(value);
    return (static_cast<std::uint32_t>(bits ^ (bits >> 31 | INT32_MIN)) >> (8 * place)) & 0xFFU;
  };
  std::array<std::array<std::uint32_t, 256>, 4> starts{};
  for (const float value : values) {
    for (int place = 0; place < 4; ++place) ++starts[place][digit(value, place)];
  }
  std::vector<float> other(values.size());
  for (int place = 0; place < 4; ++place) {
    auto& next = starts[place];
    if (next[digit(values[0], place)] == values.size()) continue;
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const float value : values) other[next[digit(value, place)]++] = value;
    values.swap(other);
  }
}

}  // namespace lpexplain
