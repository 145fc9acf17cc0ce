#pragma once

#include <cstddef>
#include <vector>

#include "lpexplain/options.hpp"
#include "model/percentiles.hpp"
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

  /// For the groups that Grouping::in_order gives.
  [[nodiscard]] ChosenPlots in_order(const Indices& order) const;
};

/// Stage 6. `options.theta` is empty, or has a weight for each group. With `percentiles`, a plot
/// that is one curve is passed over.
ChosenPlots select_plots(const Engine& engine, const SelectOptions& options, PlotOrder order,
                         const Scores& scores, const Grouping& groups,
                         const Percentiles* percentiles = nullptr);

}  // namespace lpexplain
