#include "tasks/explain/run_stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/progress.hpp"
#include "lpexplain/error.hpp"
#include "stages/contrast/contrast.hpp"
#include "stages/episodes/episode_groups.hpp"
#include "stages/refine/crowds.hpp"
#include "stages/refine/fingerprints.hpp"
#include "stages/refine/refine.hpp"
#include "stages/refine/strays.hpp"
#include "tasks/explain/evidence.hpp"
#include "tasks/explain/plots.hpp"
#include "tasks/explain/verdicts.hpp"
#include "tasks/explain/wholes.hpp"

namespace lpexplain {
namespace {

struct Job {
  const Engine& engine;
  const Options& options;
  const OrdinaryModel& model;
  const TableSample& sample;
  const PairEvidence* pairs;  ///< Null if no pair can be scored.

  [[nodiscard]] std::size_t outliers() const { return sample.rows.size(); }
  [[nodiscard]] bool refines() const {
    return options.method == Method::refined && options.uses(Step::refine);
  }
  /// Whether stage 5 runs. Without pairs, nothing else could group the outliers.
  [[nodiscard]] bool chooses_groups() const { return pairs == nullptr || refines(); }
  [[nodiscard]] ColumnPair columns_of(FeaturePair pair) const {
    return {sample.usable.columns[pair.first], sample.usable.columns[pair.second]};
  }
};

template <class T>
std::vector<T> joined(std::vector<T> first, std::vector<T> second) {
  std::ranges::move(second, std::back_inserter(first));
  return first;
}

/// Each outlier's best pair, if it scores higher there than most ordinary rows do in theirs.
std::vector<std::optional<ColumnPair>> best_pairs(const Job& job) {
  std::vector<std::optional<ColumnPair>> best;
  if (job.pairs == nullptr) return best;
  const auto& [scores, controls, percentiles, witnesses] = *job.pairs;
  const float bar = controls.at_best().tail(0.5).bar;
  for (std::size_t k = 0; k < scores.outliers(); ++k) {
    best.emplace_back();
    if (scores.best()[k] > bar)
      best[k] = job.columns_of(percentiles.pairs[scores.top_pairs()(k, 0)]);
  }
  return best;
}

/// Null without that step.
std::unique_ptr<Contrast> find_contrast(const Job& job) {
  if (!job.options.contrasts()) return nullptr;
  const UsableColumns& usable = job.sample.usable;
  const Progress progress(job.engine.context, "contrast");
  auto contrast = std::make_unique<Contrast>(
      job.engine, job.sample.values, sorted_distinct(joined(usable.contrasted, usable.flags)));
  progress.finish();
  return contrast;
}

std::vector<Combination> covering_clauses(const Job& job, Contrast* contrast,
                                          const Context& context) {
  if (contrast == nullptr || !job.chooses_groups()) return {};
  const Progress progress(context, "cover");
  std::vector<Combination> clauses =
      cover_with_clauses(context, contrast->search, contrast->symptoms,
                         job.sample.usable.contrasted, best_pairs(job), job.options.groups.most);
  progress.finish();
  return clauses;
}

struct FoundGroups {
  Grouping groups;
  std::vector<Combination> combinations;
  RowBlocks blocks;
};

/// Each kind of evidence has its say, and stage 5 chooses. `contrast` may be null.
FoundGroups find_groups(const Job& job, const Proposals& proposals, const Contrast* contrast,
                        std::vector<Combination> clauses) {
  const auto& [engine, options, model, sample, pairs] = job;
  FoundGroups found{.combinations = std::move(clauses), .blocks = RowBlocks(job.outliers())};
  if (!job.chooses_groups()) {
    found.groups = place_ungrouped(pairs->scores, proposals.groupings[proposals.cheapest]);
    return found;
  }

  const std::vector<ColumnNumber>& columns =
      contrast != nullptr ? sample.usable.contrasted : sample.usable.columns;
  Symptoms by_percentile;
  if (contrast == nullptr) by_percentile = symptoms_by_percentile(pairs->percentiles, columns);
  const Symptoms& symptoms = contrast != nullptr ? contrast->symptoms : by_percentile;
  if (pairs != nullptr) {
    const Progress progress(engine.context, "crowds");
    std::vector<Combination> crowds = crowds_in_plots(*pairs, proposals.groupings, symptoms,
                                                      sample.usable.columns, found.combinations);
    found.combinations = joined(std::move(found.combinations), std::move(crowds));
    progress.finish();
    if (options.uses(Step::blocks))
      found.blocks = find_blocks(engine, model, sample, *pairs, symptoms, found.combinations);
    found.combinations = joined(std::move(found.combinations), combinations_of(found.blocks));
  }

  const Progress progress(engine.context, "refine");
  const Fingerprints prints =
      make_fingerprints(symptoms, columns, found.combinations, options.uses(Step::regroup));
  found.groups = refine_groups(engine, options.groups, prints, proposals.groupings);
  if (options.method == Method::refined && !sample.episodes.list.empty()) {
    found.groups = group_by_episodes(sample.episodes, found.groups,
                                     have_evidence(prints, found.groups), options.groups);
  }
  progress.finish();
  return found;
}

/// The combination that most of `members` are in. Null if there is none.
const Combination* shared_by(std::span<const Combination> combinations, const Indices& members) {
  const Combination* shared = nullptr;
  float most = plain_strength * static_cast<float>(members.size()) / 2;
  for (const Combination& each : combinations) {
    float sum = 0;
    for (const std::int32_t member : members) sum += each.strengths[member];
    if (sum > most) std::tie(most, shared) = std::pair(sum, &each);
  }
  return shared;
}

/// Stage 8, and the verdicts of all evidence together. Without `contrast`, a rule only words what
/// the group's first plot shows.
JudgedOutliers judge_with_rules(const Job& job, const FoundGroups& found, const JudgedPlots* plots,
                                Contrast* contrast) {
  const Progress progress(job.engine.context, "rules");
  const UsableColumns& usable = job.sample.usable;
  JudgedOutliers judged;
  std::vector<RuleRequest> requests;
  std::vector<ColumnNumber> plotted;
  for (Indices& members : found.groups.members()) {
    RuleRequest request{members};
    if (const Combination* const shared = shared_by(found.combinations, members)) {
      request.hints = shared->columns;
      request.start = shared->conditions;
    }
    JudgedGroup& group = judged.groups.emplace_back(JudgedGroup{std::move(members)});
    if (request.hints.size() > 1 && contains(found.blocks, request.hints))
      group.block = request.hints;
    if (plots != nullptr) {
      const auto [across, up] =
          job.columns_of(job.pairs->percentiles.pairs[plots->chosen.plots[requests.size()][0]]);
      plotted.insert(plotted.end(), {across, up});
      if (request.hints.size() < 2)
        request.hints = sorted_distinct(joined(request.hints, {across, up}));
      request.columns = {across, up};
    }
    // A flag would be every group's rule. But if there is only one, the flag may well be its cause.
    if (contrast != nullptr)
      request.columns = found.groups.count == 1 ? contrast->table.columns() : usable.contrasted;
    requests.push_back(std::move(request));
  }
  std::optional<Contrast> in_plots;
  if (contrast == nullptr)
    in_plots.emplace(job.engine, job.sample.values, sorted_distinct(plotted));
  auto& [table, symptoms, search, known] = contrast != nullptr ? *contrast : *in_plots;
  std::vector<GroupRule> rules =
      find_rules(job.engine, search, symptoms, requests, usable.flags, known);

  judged.rows.resize(job.outliers());
  for (std::size_t k = 0; k < job.outliers(); ++k) judged.rows[k].block = found.blocks[k];
  for (const Flag& flag : job.sample.flags)
    judged.rows[position_in(job.sample.rows, flag.row)].by_chance = flag.by_chance;
  const std::vector<bool> in_episodes = in_clear_episodes(job.sample.episodes);
  for (std::size_t k = 0; k < in_episodes.size() && job.options.method == Method::refined; ++k)
    judged.rows[k].in_clear_episode = in_episodes[k];
  for (std::size_t k = 0; k < rules.size(); ++k) {
    judged.groups[k].rule = std::move(rules[k]);
    if (contrast == nullptr) judged.groups[k].rule.support = Support::unknown;
  }
  if (job.model.controls() > 0)
    judged.headline = find_headline(
        search, usable.flags.empty() || contrast == nullptr ? table.columns() : usable.flags);
  progress.finish();
  return judged;
}

std::vector<bool> are_clear(std::span<const JudgedGroup> groups) {
  std::vector<bool> clear;
  for (const JudgedGroup& group : groups) clear.push_back(group.clear == true);
  return clear;
}

/// Completes `findings`, which has all about plots, with the groups and verdicts.
Findings with_groups(const Job& job, Findings findings, const Grouping& groups,
                     JudgedOutliers judged, const JudgedPlots* plots) {
  Indices ungrouped = count_to(job.outliers());
  std::erase_if(ungrouped,
                [&](std::int32_t outlier) { return groups.labels[outlier] != no_group; });
  if (!ungrouped.empty()) judged.groups.push_back({ungrouped});
  const std::vector<bool> clear =
      job.model.controls() > 0 ? add_verdicts(judged, plots) : std::vector<bool>();

  const auto columns = [&](std::optional<FeaturePair> pair) {
    return pair ? std::optional(job.columns_of(*pair)) : std::nullopt;
  };
  const bool has_pairs = job.sample.usable.columns.size() >= 2;
  findings.outliers.resize(job.outliers());
  for (JudgedGroup& group : judged.groups) {
    const std::size_t index = findings.groups.size();
    Group& listed = findings.groups.emplace_back(Group{group.members.size(), group.clear});
    if (plots != nullptr) listed.plots = findings.selection.plots[index];
    if (!listed.plots.empty()) group.plot = job.columns_of(listed.plots[0].features);
    group.kept_from_plots = has_pairs && !group.plot;
    for (const std::int32_t k : group.members) {
      Outlier& outlier = findings.outliers[k];
      outlier.group = index;
      if (!clear.empty()) outlier.clear = clear[k];
      if (plots != nullptr && plots->verdicts.of_outliers[k])
        outlier.rarity = plots->verdicts.of_outliers[k]->rarity;
      judged.rows[k].shown = columns(outlier.shown_pair);
      judged.rows[k].kept_from_plots = has_pairs && !outlier.shown_pair;
      judged.rows[k].in_wide_group = group.rule.columns.size() > 2;
      judged.rows[k].best = columns(outlier.best_pair);
    }
  }
  findings.judged = std::move(judged);
  return findings;
}

}  // namespace

Findings run_stages(const Engine& engine, const Options& options, const OrdinaryModel& model,
                    const TableSample& sample, bool screens) {
  const std::unique_ptr<RankedPairs> ranked =
      score_and_rank(engine, options, model, sample.values, screens);
  const Job job{engine, options, model, sample, ranked ? &ranked->evidence() : nullptr};
  if (!ranked && !options.contrasts()) {
    throw InputError(
        "too many values are missing: no outlier has values in two columns that ordinary rows have "
        "too");
  }
  const std::unique_ptr<Contrast> contrast = find_contrast(job);
  Proposals proposals;
  std::vector<Combination> clauses;
  engine.run_both(
      [&] {
        proposals = ranked ? propose_groups(engine, options, job.pairs->scores) : Proposals();
      },
      [&](const Context& context) { clauses = covering_clauses(job, contrast.get(), context); });
  FoundGroups found = find_groups(job, proposals, contrast.get(), std::move(clauses));

  // Theta goes by the groups' ids, and those by the verdicts, so they come from a run without it.
  std::optional<JudgedPlots> plots;
  const auto judge = [&] {
    if (ranked) plots = select_and_judge(engine, options, *job.pairs, found.groups, false);
    JudgedOutliers result = judge_with_rules(job, found, plots ? &*plots : nullptr, contrast.get());
    if (model.controls() > 0) add_verdicts(result, plots ? &*plots : nullptr);
    return result;
  };
  JudgedOutliers judged = judge();
  if (job.refines() && !options.groups.count) {
    if (join_alike(found.groups, judged.groups, contrast.get())) judged = judge();
    if (contrast && set_strays_apart(found.groups, are_clear(judged.groups), contrast->symptoms,
                                     sample.usable.contrasted, options.groups.most)) {
      judged = judge();
      if (join_alike(found.groups, judged.groups, contrast.get())) judged = judge();
    }
  }
  const std::vector<double>& theta = options.select.theta;
  if (!theta.empty() && theta.size() != groups_listed(found.groups)) {
    throw InputError(fmt::format("theta needs one weight for each group: {} here, not {}",
                                 groups_listed(found.groups), theta.size()));
  }
  const Indices order = listing_order(judged.groups);
  const Grouping groups = found.groups.in_order(order);
  judged.groups = pick_items(judged.groups, order);

  Findings findings;
  if (ranked) {
    plots->chosen = plots->chosen.in_order(order);
    if (!theta.empty()) plots = select_and_judge(engine, options, *job.pairs, groups, true);
    findings = list_plots(engine, options, *job.pairs, groups, plots->chosen, std::move(proposals));
  }
  if (options.groups.count && groups.count < *options.groups.count) {
    findings.notes.push_back({Note::Level::warning,
                              fmt::format("{} groups were asked for, but only {} can be told apart",
                                          *options.groups.count, groups.count)});
  }
  if (ranked && screens) {
    findings.notes.push_back(
        {Note::Level::info,
         fmt::format(
             "A few trees screened all {} pairs of columns, and the best {} were searched in full.",
             pair_count(model.features()), job.pairs->scores.pairs())});
  }
  return with_groups(job, std::move(findings), groups, std::move(judged),
                     plots ? &*plots : nullptr);
}

}  // namespace lpexplain
