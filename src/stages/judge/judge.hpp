#pragma once

#include <optional>
#include <vector>

#include "model/plot_evidence.hpp"

namespace lpexplain {

struct Verdict {
  double rarity;  ///< In the plot shown.
  bool clear;
};

struct Verdicts {
  std::vector<std::optional<Verdict>> of_outliers;  ///< None without a plot, or without controls.
  std::vector<bool> clear_groups;                   ///< At least half of their outliers are.
};

/// Stage 7. An outlier is clear if searching the pairs could not alone have produced it: as a
/// single row in its best of its group's `plots`, or as part of a crowd in the first of them.
Verdicts judge_groups(const PairEvidence& input, const Grouping& groups,
                      const std::vector<Indices>& plots);

}  // namespace lpexplain
