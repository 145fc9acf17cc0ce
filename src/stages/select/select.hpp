#pragma once

#include <cstddef>
#include <vector>

#include "lpexplain/options.hpp"
#include "model/group_density.hpp"
#include "model/scores.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// How a group's plots follow from W.
enum class PlotOrder {
  gain,    ///< Greedily, among the pairs with weight.
  weight,  ///< The heaviest first.
  free,    ///< Greedily, among all pairs. W is 1 at the plots.
};

PlotOrder plot_order(const Options& options);

struct ChosenPlots {
  double lambda = 0;
  double objective = 0;
  Matrix<float> weights;       ///< Groups x pairs.
  std::vector<Indices> plots;  ///< For each group, best first.
};

/// Stage 6. `options.theta` is empty, or has a weight for each group. With `percentiles`, a plot
/// that is one curve is passed over.
ChosenPlots select_plots(const Engine& engine, const SelectOptions& options, PlotOrder order,
                         const Scores& scores, const Grouping& groups,
                         const Percentiles* percentiles = nullptr);

/// For each outlier, its group's first plot. -1 if it has no group.
Indices first_plots(const Grouping& groups, const std::vector<Indices>& plots);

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
