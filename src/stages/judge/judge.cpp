#include "stages/judge/judge.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "model/coverage.hpp"
#include "model/plot_evidence.hpp"

namespace lpexplain {
namespace {

/// The shares of ordinary rows that may pass as clear: alone, and by lying in any of the crowds.
constexpr double alone_level = 0.05;
constexpr double member_level = 0.04;
/// Which outliers are part of a crowd in their group's first plot.
std::vector<bool> in_crowds(const PairEvidence& input, const Grouping& groups,
                            const std::vector<Indices>& plots) {
  Indices pairs;
  for (const Indices& own : plots) pairs.push_back(own.front());
  pairs = sorted_distinct(std::move(pairs));
  const Matrix<float> by_pair = transpose(input.scores.in_pairs(pairs));

  // An ordinary row could have joined whichever crowd suits it best.
  std::vector<float> control_bests;
  std::map<std::int32_t, std::vector<float>> crowds;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    PlotEvidence evidence(input, pairs[k], by_pair.row(k));
    if (!evidence.shows_crowd) continue;
    keep_larger(control_bests, evidence.controls);
    crowds[pairs[k]] = std::move(evidence.outliers);
  }

  std::vector<bool> members(groups.labels.size());
  for (std::size_t outlier = 0; outlier < members.size(); ++outlier) {
    if (groups.labels[outlier] == no_group) continue;
    const auto crowd = crowds.find(plots[groups.labels[outlier]].front());
    members[outlier] = crowd != crowds.end() &&
                       Calibration(control_bests).rarity(crowd->second[outlier]) <= member_level;
  }
  return members;
}

}  // namespace

Verdicts judge_groups(const PairEvidence& input, const Grouping& groups,
                      const std::vector<Indices>& plots) {
  const Controls& controls = input.controls;
  Verdicts verdicts{std::vector<std::optional<Verdict>>(groups.labels.size()),
                    std::vector<bool>(groups.count)};
  if (controls.empty()) return verdicts;

  const std::size_t depth = std::ranges::max(plots, {}, &Indices::size).size();
  const Coverage coverage = measure_plots(input.scores, groups, plots, depth);
  const std::vector<bool> crowded = in_crowds(input, groups, plots);
  std::vector<std::size_t> clear_members(groups.count);
  for (std::size_t outlier = 0; outlier < groups.labels.size(); ++outlier) {
    const std::int32_t pair = coverage.shown_pairs[outlier];
    if (pair < 0) continue;
    const float score = coverage.shown_scores[outlier];
    const bool clear = crowded[outlier] || controls.at_best().rarity(score) <= alone_level;
    verdicts.of_outliers[outlier] = {controls.in_pair(pair).rarity(score), clear};
    clear_members[groups.labels[outlier]] += clear ? 1 : 0;
  }
  const std::vector<std::size_t> sizes = groups.sizes();
  for (std::size_t group = 0; group < groups.count; ++group) {
    verdicts.clear_groups[group] = 2 * clear_members[group] >= sizes[group];
  }
  return verdicts;
}

}  // namespace lpexplain
