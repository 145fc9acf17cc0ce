#include "tasks/explain/presentation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/progress.hpp"
#include "lpexplain/error.hpp"
#include "stages/select/select.hpp"

namespace lpexplain {
namespace {

/// Some groups with their plots, and what those show.
struct Showing {
  Grouping groups;
  ChosenPlots chosen;
  Coverage coverage;
  std::vector<std::optional<Verdict>> verdicts;

  /// Whether at least half of each group is clear.
  [[nodiscard]] std::vector<bool> clear_groups() const {
    std::vector<std::ptrdiff_t> margins(groups.count);
    for (std::size_t k = 0; k < verdicts.size(); ++k) {
      if (groups.labels[k] == no_group) continue;
      margins[groups.labels[k]] += verdicts[k] && verdicts[k]->clear ? 1 : -1;
    }
    std::vector<bool> clear(groups.count);
    for (std::size_t g = 0; g < groups.count; ++g) clear[g] = margins[g] >= 0;
    return clear;
  }
};

class Presenter {
 public:
  Presenter(const Engine& engine, const Scored& scored, const Explanation& result)
      : engine_(engine),
        scores_(scored.scores),
        percentiles_(scored.percentiles),
        controls_(scored.controls),
        options_(result.options),
        pairs_(scored.percentiles.pairs),
        witnesses_(row_kinds(result.outlier_values).first_rows) {}

  [[nodiscard]] Showing show(Grouping groups, const SelectOptions& select, PlotOrder order) const {
    ChosenPlots chosen = select_plots(engine_, select, order, scores_, groups, &percentiles_);
    Coverage coverage = measure_plots(scores_, groups, chosen.plots, select.plots);
    return {std::move(groups), std::move(chosen), std::move(coverage), {}};
  }

  void judge(Showing& showing) const {
    showing.verdicts.assign(scores_.outliers(), std::nullopt);
    if (controls_ == nullptr) return;
    const JudgedPlots plots{showing.coverage.shown_pairs,
                            first_plots(showing.groups, showing.chosen.plots), witnesses_};
    showing.verdicts = judge_outliers(scores_, *controls_, percentiles_, plots);
  }

  /// Numbers the groups: clear ones first, then the largest.
  void put_in_order(Showing& showing) const {
    const std::vector<bool> clear = showing.clear_groups();
    const std::vector<std::size_t> sizes = showing.groups.sizes();
    Indices order = count_to(sizes.size()), numbers(sizes.size());
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t group) {
      return std::pair<bool, std::size_t>(clear[group], sizes[group]);
    });
    std::vector<Indices> plots;
    for (const std::int32_t group : order) {
      numbers[group] = static_cast<std::int32_t>(plots.size());
      plots.push_back(showing.chosen.plots[group]);
    }
    for (std::int32_t& label : showing.groups.labels) {
      if (label != no_group) label = numbers[label];
    }
    showing.coverage = measure_plots(scores_, showing.groups, plots, options_.select.plots);
    showing.chosen.weights = pick_rows(showing.chosen.weights, order);
    showing.chosen.plots = std::move(plots);
  }

  /// For `group_count` groups, which may end with one that has no plots.
  [[nodiscard]] Selection selection(const Showing& showing, std::size_t group_count) const {
    const Matrix<float>& weights = showing.chosen.weights;
    Selection selection{.lambda = showing.chosen.lambda};
    std::vector<std::size_t> weighed;
    for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
      bool has_weight = false;
      for (std::size_t g = 0; g < weights.rows(); ++g) has_weight |= weights(g, pair) > 0;
      if (!has_weight) continue;
      weighed.push_back(pair);
      selection.pairs.push_back(pairs_[pair]);
    }
    selection.weights = Matrix<float>(weighed.size(), group_count);
    selection.plots.resize(group_count);
    for (std::size_t g = 0; g < weights.rows(); ++g) {
      for (std::size_t k = 0; k < weighed.size(); ++k)
        selection.weights(k, g) = weights(g, weighed[k]);
      for (const std::int32_t pair : showing.chosen.plots[g]) {
        const double share = showing.coverage.incrimination(g, selection.plots[g].size() + 1);
        selection.plots[g].push_back({pairs_[pair], weights(g, pair), share});
      }
    }
    for (std::size_t plots = 1; plots <= options_.select.plots; ++plots) {
      selection.incrimination.push_back(showing.coverage.incrimination(plots));
    }
    return selection;
  }

  void describe_outliers(const Showing& showing, std::vector<Outlier>& outliers) const {
    for (std::size_t k = 0; k < outliers.size(); ++k) {
      Outlier& outlier = outliers[k];
      const std::int32_t label = showing.groups.labels[k];
      outlier.group = label == no_group ? showing.groups.count : label;
      if (scores_.best()[k] != unscored) outlier.best_pair = pairs_[scores_.top_pairs()(k, 0)];
      if (const std::int32_t shown = showing.coverage.shown_pairs[k]; shown >= 0) {
        outlier.shown_pair = pairs_[shown];
        outlier.score = showing.coverage.shown_scores[k];
      }
      if (controls_ != nullptr) outlier.clear = false;
      if (const auto& verdict = showing.verdicts[k]) {
        outlier.rarity = verdict->rarity;
        outlier.clear = verdict->clear;
      }
    }
  }

  /// The plots that serve all outliers together, and what they show of each group.
  void compare_with_global(const Grouping& groups, Explanation& result) const {
    const SelectOptions select{.plots = options_.select.plots};
    const Showing global = show({Indices(scores_.outliers(), 0), 1}, select, PlotOrder::free);
    result.global_plots = selection(global, 1).plots[0];
    const std::vector<Indices> shared(groups.count, global.chosen.plots[0]);
    const Coverage coverage = measure_plots(scores_, groups, shared, select.plots);
    result.global_incrimination.assign(result.groups.size(), std::vector<double>(shared[0].size()));
    for (std::size_t g = 0; g < groups.count; ++g) {
      for (std::size_t k = 0; k < shared[0].size(); ++k) {
        result.global_incrimination[g][k] = coverage.incrimination(g, k + 1);
      }
    }
  }

 private:
  const Engine& engine_;
  const Scores& scores_;
  const Percentiles& percentiles_;
  const Controls* controls_;
  const Options& options_;
  const std::vector<FeaturePair>& pairs_;
  Indices witnesses_;
};

}  // namespace

void present_groups(const Engine& engine, const Scored& scored, const Grouping& groups,
                    Explanation& result) {
  const Options& options = result.options;
  const PlotOrder order = plot_order(options);
  const auto ungrouped = static_cast<std::size_t>(std::ranges::count(groups.labels, no_group));
  const std::size_t group_count = groups.count + (ungrouped > 0 ? 1 : 0);
  SelectOptions select = options.select;
  if (!select.theta.empty() && select.theta.size() != group_count) {
    throw InputError(fmt::format("theta needs one weight for each group: {} here, not {}",
                                 group_count, select.theta.size()));
  }

  // Theta goes by the groups' ids, so the ids come from a run without it.
  const Progress selecting(engine.context, "select");
  const Presenter presenter(engine, scored, result);
  Showing showing = presenter.show(groups, {select.plots, select.lambda, {}}, order);
  selecting.finish();

  const Progress judging(engine.context, "judge");
  presenter.judge(showing);
  presenter.put_in_order(showing);
  if (!select.theta.empty()) {
    select.theta.resize(groups.count);
    showing = presenter.show(showing.groups, select, order);
    presenter.judge(showing);
  }
  presenter.describe_outliers(showing, result.outliers);
  result.selection = presenter.selection(showing, group_count);
  std::vector<std::size_t> sizes = showing.groups.sizes();
  std::vector<bool> clear = showing.clear_groups();
  sizes.push_back(ungrouped);
  clear.push_back(false);
  result.groups.assign(group_count, {});
  for (std::size_t g = 0; g < group_count; ++g) {
    result.groups[g].size = sizes[g];
    if (scored.controls != nullptr) result.groups[g].clear = clear[g];
    result.groups[g].plots = result.selection.plots[g];
  }
  judging.finish();

  const Progress comparing(engine.context, "compare");
  presenter.compare_with_global(showing.groups, result);
  result.alternatives.clear();
  for (const double lambda : options.other_lambdas) {
    select.lambda = lambda;
    const Showing other = presenter.show(showing.groups, select, order);
    result.alternatives.push_back(presenter.selection(other, group_count));
  }
  if (result.arrays) {
    Matrix<float> weights(group_count, scored.scores.pairs());
    std::ranges::copy(showing.chosen.weights.cells(), weights.cells().begin());
    result.arrays->weights = transpose(weights);
  }
  comparing.finish();
}

}  // namespace lpexplain
