#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace lpexplain {

/// The `items` whose position passes `keep`. It has no branch, which would be unpredictable.
template <class T>
std::vector<T> pick(std::span<const T> items, const auto& keep) {
  std::vector<T> kept(items.size());
  std::size_t size = 0;
  for (std::size_t k = 0; k < items.size(); ++k) {
    kept[size] = items[k];
    size += static_cast<std::size_t>(keep(k));
  }
  kept.resize(size);
  return kept;
}

}  // namespace lpexplain
