#pragma once

#include <compare>
#include <cstddef>

namespace lpexplain {

/// Two of the features that were searched, the lower first: positions in Explanation::features.
/// Only the pair scorer and its plots count in these. Explanation::columns_of gives their columns.
struct FeaturePair {
  std::size_t first = 0;
  std::size_t second = 0;
  auto operator<=>(const FeaturePair&) const = default;
};

}  // namespace lpexplain
