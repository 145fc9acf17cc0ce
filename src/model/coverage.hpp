#pragma once

#include <cstddef>
#include <vector>

#include "model/scores.hpp"

namespace lpexplain {

/// What each group's first 1, 2, ... `depth` plots show of it.
struct Coverage {
  Matrix<double> shown;  ///< Groups x depth: the sum of the members' best scaled scores there.
  std::vector<double> ceiling;  ///< For each group, the same over all pairs.
  Indices shown_pairs;          ///< Each outlier's best plot of its group's. -1 if none draws it.
  std::vector<float> shown_scores;  ///< Its score there, unscaled.
  double ungrouped = 0;             ///< The ceiling of the outliers in no group.

  [[nodiscard]] double incrimination(std::size_t group, std::size_t plots) const;
  /// Of all outliers.
  [[nodiscard]] double incrimination(std::size_t plots) const;
};

Coverage measure_plots(const Scores& scores, const Grouping& groups,
                       const std::vector<Indices>& plots, std::size_t depth);

}  // namespace lpexplain
