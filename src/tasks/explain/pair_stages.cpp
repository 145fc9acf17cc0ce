#include "tasks/explain/pair_stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/progress.hpp"
#include "lpexplain/error.hpp"
#include "stages/match/match.hpp"
#include "stages/score/score.hpp"
#include "tasks/explain/arrays.hpp"
#include "tasks/explain/grouping.hpp"

namespace lpexplain {
namespace {

/// Groups under their ids, with the results of stages 6 and 7.
struct JudgedGroups {
  Grouping groups;
  ChosenPlots chosen;
  Verdicts verdicts;
};

/// The order of the ids: clear groups first, then the largest.
Indices listing_order(const Grouping& groups, const Verdicts& verdicts) {
  const std::vector<std::size_t> sizes = groups.sizes();
  Indices order = count_to(groups.count);
  std::ranges::stable_sort(order, std::greater(), [&](std::int32_t group) {
    return std::pair<bool, std::size_t>(verdicts.clear_groups[group], sizes[group]);
  });
  return order;
}

/// Stage 6 under the caller's theta, which has a weight for each group that is listed.
ChosenPlots select_under(const Engine& engine, const Options& options, const PairEvidence& input,
                         const Grouping& groups, std::optional<double> lambda) {
  SelectOptions select{options.select.plots, lambda, options.select.theta};
  if (!select.theta.empty()) select.theta.resize(groups.count);
  return select_plots(engine, select, plot_order(options), input.scores, groups,
                      &input.percentiles);
}

JudgedGroups select_and_judge(const Engine& engine, const Options& options,
                              const PairEvidence& input, const Grouping& found) {
  const auto& [plots, lambda, theta] = options.select;
  if (!theta.empty() && theta.size() != groups_listed(found)) {
    throw InputError(fmt::format("theta needs one weight for each group: {} here, not {}",
                                 groups_listed(found), theta.size()));
  }

  // Theta goes by the groups' ids, so the ids come from a run without it.
  const Progress selecting(engine.context, "select");
  const ChosenPlots chosen = select_plots(engine, {plots, lambda}, plot_order(options),
                                          input.scores, found, &input.percentiles);
  selecting.finish();

  const Progress judging(engine.context, "judge");
  Verdicts verdicts = judge_groups(input, found, chosen.plots);
  const Indices order = listing_order(found, verdicts);
  JudgedGroups judged{
      found.in_order(order), chosen.in_order(order), {std::move(verdicts.of_outliers)}};
  for (const std::int32_t group : order)
    judged.verdicts.clear_groups.push_back(verdicts.clear_groups[group]);
  if (!theta.empty()) {
    judged.chosen = select_under(engine, options, input, judged.groups, lambda);
    judged.verdicts = judge_groups(input, judged.groups, judged.chosen.plots);
  }
  judging.finish();
  return judged;
}

/// With the plots under other budgets beside them, and those that serve all outliers together.
Findings list_findings(const Engine& engine, const Options& options, const PairEvidence& input,
                       const JudgedGroups& judged, FoundGroups found) {
  const Progress progress(engine.context, "compare");
  const Scores& scores = input.scores;
  const std::vector<FeaturePair>& pairs = input.percentiles.pairs;
  const std::size_t depth = options.select.plots;
  const GroupResults results(scores, pairs, judged.groups, depth);
  const Coverage coverage = results.coverage(judged.chosen);
  const Verdicts* const verdicts = input.controls.empty() ? nullptr : &judged.verdicts;
  Findings findings{.outliers = results.outliers(coverage, verdicts),
                    .selection = results.selection(judged.chosen, coverage)};
  findings.groups = results.groups(findings.selection, verdicts);

  for (const double lambda : options.other_lambdas) {
    const ChosenPlots other = select_under(engine, options, input, judged.groups, lambda);
    findings.alternatives.push_back(results.selection(other, results.coverage(other)));
  }

  const Grouping everyone{Indices(scores.outliers(), 0), 1};
  const GroupResults together(scores, pairs, everyone, depth);
  const ChosenPlots global =
      select_plots(engine, {depth}, PlotOrder::free, scores, everyone, &input.percentiles);
  findings.global_plots = together.selection(global, together.coverage(global)).plots[0];
  findings.global_incrimination = results.incrimination_by(global.plots[0]);

  if (options.keep_arrays) {
    findings.arrays = {scaled_scores(engine, scores),
                       scores.top_pairs(),
                       std::move(found.vectors),
                       std::move(found.similarity),
                       std::move(found.matched),
                       results.weights(judged.chosen),
                       pair_matrix(pairs)};
  }
  progress.finish();
  return findings;
}

}  // namespace

Findings run_pair_stages(const Engine& engine, const Options& options, const OrdinaryModel& model,
                         const RowSample& sample, bool screens) {
  std::optional<Indices> screened_by;
  if (screens) screened_by = outliers_to_match({}, count_to(sample.outliers.rows()), engine.seed);
  const ScoredRows scored = score_outliers(engine, options, model, sample, screened_by);

  const Progress ranking(engine.context, "rank");
  const Scores scores(engine, scored.of_outliers(), options.score.top_pairs);
  if (std::ranges::max(scores.best()) == unscored) {
    throw InputError(
        "too many values are missing: no outlier has values in two columns that ordinary rows have "
        "too");
  }
  const Controls controls(engine.download(scored.of_controls()));
  ranking.finish();

  FoundGroups found = find_groups(engine, options, scores, scored.percentiles);
  const PairEvidence input{scores, controls, scored.percentiles,
                           row_kinds(sample.outliers).first_rows};
  const JudgedGroups judged = select_and_judge(engine, options, input, found.groups);
  Findings findings = list_findings(engine, options, input, judged, std::move(found));

  if (options.groups.count && judged.groups.count < *options.groups.count) {
    findings.notes.push_back({Note::Level::warning,
                              fmt::format("{} groups were asked for, but only {} can be told apart",
                                          *options.groups.count, judged.groups.count)});
  }
  if (screens) {
    findings.notes.push_back(
        {Note::Level::info,
         fmt::format(
             "A few trees screened all {} pairs of columns, and the best {} were searched in full.",
             pair_count(model.features()), scores.pairs())});
  }
  return findings;
}

}  // namespace lpexplain
