#include "stages/select/select.hpp"

#include <algorithm>
#include <limits>

#include "model/coverage.hpp"
#include "stages/select/weights.hpp"

namespace lpexplain {
namespace {

/// Below it, a weight is the solver's noise.
constexpr float least_weight = 1e-3F;

/// For each group, the pairs that it may plot: those with weight that can draw most of it. Its own
/// best pair joins them if `with_own`, or if there are none.
std::vector<Indices> allowed_pairs(const Scores& scores, const Grouping& groups,
                                   const Matrix<float>& weights, bool with_own) {
  const std::vector<float> any_score(scores.outliers(), std::numeric_limits<float>::min());
  const Matrix<float> drawn = scores.counts(groups, any_score);
  const std::vector<std::size_t> sizes = groups.sizes();
  const Indices own = scores.own_pairs(groups);
  std::vector<Indices> allowed(groups.count, count_to(scores.pairs()));
  for (std::size_t group = 0; group < groups.count; ++group) {
    std::erase_if(allowed[group], [&](std::int32_t pair) {
      const bool draws_most = 2 * drawn(group, pair) > static_cast<float>(sizes[group]);
      return !(draws_most &&
               (weights(group, pair) > least_weight || (with_own && pair == own[group])));
    });
    if (allowed[group].empty()) allowed[group].push_back(own[group]);
  }
  return allowed;
}

/// Every pair that can draw most of each group.
std::vector<Indices> drawing_pairs(const Scores& scores, const Grouping& groups) {
  return allowed_pairs(scores, groups, Matrix<float>(groups.count, scores.pairs(), 1), true);
}

/// A group whose pairs with weight are all curves looks among the rest.
void pass_over_curves(const Scores& scores, const Percentiles& percentiles, const Grouping& groups,
                      std::vector<Indices>& allowed) {
  const std::vector<Indices> members = groups.members();
  for (std::size_t group = 0; group < groups.count; ++group) {
    const auto without_curves = [&](Indices pairs) {
      std::erase_if(
          pairs, [&](std::int32_t pair) { return percentiles.is_one_curve(pair, members[group]); });
      return pairs;
    };
    Indices others = without_curves(allowed[group]);
    if (others.empty()) others = without_curves(drawing_pairs(scores, groups)[group]);
    if (!others.empty()) allowed[group] = std::move(others);
  }
}

/// Each group takes the plot that adds the most to those before, while any adds something.
std::vector<Indices> plots_by_gain(const Scores& scores, const Grouping& groups,
                                   const std::vector<Indices>& allowed, std::size_t depth) {
  std::vector<Indices> plots(groups.count);
  std::vector<float> shown(scores.outliers(), unscored);
  for (std::size_t round = 0; round < depth; ++round) {
    if (round > 0) shown = measure_plots(scores, groups, plots, round).shown_scores;
    const Matrix<float> gains = scores.gains(groups, shown);
    bool grew = false;
    for (std::size_t group = 0; group < groups.count; ++group) {
      const std::int32_t best = std::ranges::max(
          allowed[group], {}, [&](std::int32_t pair) { return gains(group, pair); });
      if (round > 0 && gains(group, best) <= 0) continue;
      plots[group].push_back(best);
      grew = true;
    }
    if (!grew) break;
  }
  return plots;
}

std::vector<Indices> plots_by_weight(const Scores& scores, const Grouping& groups,
                                     const Matrix<float>& weights, std::vector<Indices> plots,
                                     std::size_t depth) {
  const Matrix<float> totals = scores.totals(groups);
  for (std::size_t group = 0; group < groups.count; ++group) {
    std::ranges::stable_sort(plots[group], std::greater(), [&](std::int32_t pair) {
      return std::pair(weights(group, pair), totals(group, pair));
    });
    plots[group].resize(std::min(plots[group].size(), depth));
  }
  return plots;
}

}  // namespace

ChosenPlots ChosenPlots::in_order(const Indices& order) const {
  return {lambda, objective, pick_rows(weights, order), pick_items(plots, order)};
}

PlotOrder plot_order(const Options& options) {
  if (options.method == Method::lookout || !options.uses(Step::weights)) return PlotOrder::free;
  return options.method == Method::paper ? PlotOrder::weight : PlotOrder::gain;
}

ChosenPlots select_plots(const Engine& engine, const SelectOptions& options, PlotOrder order,
                         const Scores& scores, const Grouping& groups,
                         const Percentiles* percentiles) {
  ChosenPlots chosen;
  chosen.lambda = options.lambda.value_or(static_cast<double>(groups.count * options.plots));
  if (order == PlotOrder::free) {
    chosen.plots = plots_by_gain(scores, groups, drawing_pairs(scores, groups), options.plots);
    chosen.weights = Matrix<float>(groups.count, scores.pairs());
    for (std::size_t group = 0; group < groups.count; ++group) {
      for (const std::int32_t pair : chosen.plots[group]) chosen.weights(group, pair) = 1;
    }
    return chosen;
  }

  const auto theta = options.theta.empty() ? std::vector<double>(groups.count, 1) : options.theta;
  PairWeights weights = weigh_pairs(engine, scores, groups, chosen.lambda, theta);
  chosen.objective = weights.objective;
  chosen.weights = std::move(weights.by_group);
  auto allowed = allowed_pairs(scores, groups, chosen.weights, !options.lambda);
  if (percentiles != nullptr && order == PlotOrder::gain)
    pass_over_curves(scores, *percentiles, groups, allowed);
  chosen.plots = order == PlotOrder::gain ? plots_by_gain(scores, groups, allowed, options.plots)
                                          : plots_by_weight(scores, groups, chosen.weights,
                                                            std::move(allowed), options.plots);
  return chosen;
}

}  // namespace lpexplain
