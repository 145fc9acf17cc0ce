#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct DetectOptions {
  std::size_t trees = 100;
  std::size_t sample = 256;  ///< Rows for each tree.
  std::uint64_t seed = 0;
  /// Flag scores above both 0.5 and the upper Tukey fence of the scores. False: 0.5 alone.
  bool fence = true;
};

struct Detection {
  std::vector<float> scores;  ///< One for each row, from 0 to 1. Higher is odder.
  float threshold = 0;
  Outliers outliers;  ///< The rows that score above `threshold`, ascending. There may be none.
};

/// Finds outliers with an isolation forest over all features.
Detection detect(const Table& table, const DetectOptions& options = {},
                 const Context& context = {});

}  // namespace lpexplain
