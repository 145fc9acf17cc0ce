#pragma once

#include "lpexplain/table.hpp"

namespace lpexplain::io {

/// How often something occurs, and the row or line where it first does.
struct Tally {
  RowNumber count = 0;
  RowNumber first = 0;

  /// `other` counts its places from `origin`.
  void add(const Tally& other, RowNumber origin = 0) {
    if (other.count > 0 && (count == 0 || origin + other.first < first))
      first = origin + other.first;
    count += other.count;
  }
};

}  // namespace lpexplain::io
