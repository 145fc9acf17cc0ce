#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/options.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct DetectOptions {
  std::size_t trees = 100;
  std::size_t sample = 256;  ///< Rows for each tree.
  std::uint64_t seed = 0;
  /// Flag scores above both 0.5 and the upper Tukey fence of the scores. False: 0.5 alone.
  bool fence = true;
};

/// What finds the outliers for `explain` when nothing else names them.
DetectOptions detect_options_for(const Options& options);

struct Detection {
  std::vector<float> scores;  ///< One for each row, from 0 to 1. Higher is odder.
  float threshold = 0;
  Outliers outliers;  ///< The rows that score above `threshold`, ascending. There may be none.
};

/// Finds outliers with an isolation forest over all features.
Detection detect(const Table& table, const DetectOptions& options = {},
                 const Context& context = {});

// The same in three steps, to score other rows than the forest grew on.

struct DetectorForest;
/// A grown forest. Copies share it.
using Detector = std::shared_ptr<const DetectorForest>;

Detector fit_detector(const Table& table, const DetectOptions& options = {},
                      const Context& context = {});

/// Features are matched by position. Throws InputError if their number differs.
std::vector<float> score_rows(const Detector& detector, const Table& table,
                              const Context& context = {});

/// `scores` must not be empty. `fence` is as in DetectOptions.
Detection flag_outliers(std::vector<float> scores, bool fence = true);

}  // namespace lpexplain
