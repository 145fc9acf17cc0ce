#include "tasks/explain/plots.hpp"

#include <utility>

#include "base/progress.hpp"
#include "tasks/explain/arrays.hpp"

namespace lpexplain {
namespace {

ChosenPlots select_under(const Engine& engine, const Options& options, const PairEvidence& pairs,
                         const Grouping& groups, std::optional<double> lambda, bool weighed) {
  SelectOptions select{options.select.plots, lambda};
  if (weighed && !options.select.theta.empty()) {
    select.theta = options.select.theta;
    select.theta.resize(groups.count);
  }
  return select_plots(engine, select, plot_order(options), pairs.scores, groups,
                      &pairs.percentiles);
}

}  // namespace

JudgedPlots select_and_judge(const Engine& engine, const Options& options,
                             const PairEvidence& pairs, const Grouping& groups, bool weighed) {
  const Progress selecting(engine.context, "select");
  ChosenPlots chosen = select_under(engine, options, pairs, groups, options.select.lambda, weighed);
  selecting.finish();

  const Progress judging(engine.context, "judge");
  Verdicts verdicts = judge_groups(pairs, groups, chosen.plots);
  judging.finish();
  return {std::move(chosen), std::move(verdicts)};
}

Findings list_plots(const Engine& engine, const Options& options, const PairEvidence& pairs,
                    const Grouping& groups, const ChosenPlots& chosen, Proposals proposals) {
  const Progress progress(engine.context, "compare");
  const Scores& scores = pairs.scores;
  const std::vector<FeaturePair>& features = pairs.percentiles.pairs;
  const std::size_t depth = options.select.plots;
  const GroupResults results(scores, features, groups, depth);
  const Coverage coverage = results.coverage(chosen);
  Findings findings{.outliers = results.outliers(coverage),
                    .selection = results.selection(chosen, coverage)};

  for (const double lambda : options.other_lambdas) {
    const ChosenPlots other = select_under(engine, options, pairs, groups, lambda, true);
    findings.alternatives.push_back(results.selection(other, results.coverage(other)));
  }

  const Grouping everyone{Indices(scores.outliers(), 0), 1};
  const GroupResults together(scores, features, everyone, depth);
  const ChosenPlots global =
      select_plots(engine, {depth}, PlotOrder::free, scores, everyone, &pairs.percentiles);
  findings.global_plots = together.selection(global, together.coverage(global)).plots[0];
  findings.global_incrimination = results.incrimination_by(global.plots[0]);

  if (options.keep_arrays) {
    findings.arrays = {scaled_scores(engine, scores), scores.top_pairs(),
                       std::move(proposals.vectors),  std::move(proposals.similarity),
                       std::move(proposals.matched),  results.weights(chosen),
                       pair_matrix(features)};
  }
  progress.finish();
  return findings;
}

}  // namespace lpexplain
