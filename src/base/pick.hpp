#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lpexplain {

/// The `items` whose position passes `keep`. Tests go into the bits of a word, so that none waits
/// for a branch or for the store before it.
template <class T>
std::vector<T> pick(std::span<const T> items, const auto& keep) {
  constexpr std::size_t word = 64;
  std::vector<T> kept(items.size());
  T* to = kept.data();
  for (std::size_t first = 0; first < items.size(); first += word) {
    std::uint64_t passed = 0;
    for (std::size_t k = std::min(first + word, items.size()); k-- > first;)
      passed = 2 * passed + static_cast<std::uint64_t>(keep(k));
    for (; passed != 0; passed &= passed - 1) *to++ = items[first + std::countr_zero(passed)];
  }
  kept.resize(to - kept.data());
  return kept;
}

}  // namespace lpexplain
