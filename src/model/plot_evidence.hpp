#pragma once

#include <span>
#include <vector>

#include "model/calibration.hpp"
#include "model/percentiles.hpp"
#include "model/scores.hpp"

namespace lpexplain {

/// All that the pair scores say, whichever the groups.
struct PairEvidence {
  const Scores& scores;
  const Controls& controls;
  const Percentiles& percentiles;
  Indices witnesses;  ///< The distinct outliers: copies of a row are one witness.
};

/// The case against each row in one plot: its score and, if that is high, the bonus for lying among
/// other high-scoring outliers. Outliers and controls are treated alike, so the controls calibrate
/// it.
struct PlotEvidence {
  /// `scores` has each outlier's in `pair`. There must be controls.
  PlotEvidence(const PairEvidence& input, std::int32_t pair, std::span<const float> scores);

  std::vector<float> outliers, controls;
  float tail_bar = 0;  ///< Few controls are above it.
  /// More outliers are than would be in any pair, were they ordinary.
  bool shows_crowd = false;
};

}  // namespace lpexplain
