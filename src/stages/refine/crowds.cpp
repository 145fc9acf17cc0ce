#include "stages/refine/crowds.hpp"

#include <algorithm>
#include <functional>
#include <map>

namespace lpexplain {
namespace {

Indices proposed_pairs(const Scores& scores, std::span<const Grouping> proposals) {
  constexpr std::size_t most_favourites = 24;
  std::map<std::int32_t, std::size_t> votes;
  for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier)
    ++votes[scores.top_pairs()(outlier, 0)];
  Indices pairs;
  for (const auto& [pair, count] : votes) pairs.push_back(pair);
  std::ranges::stable_sort(pairs, std::greater(), [&](std::int32_t pair) { return votes[pair]; });
  pairs.resize(std::min(pairs.size(), most_favourites));
  // The finest proposal has a group for nearly every pair that a coarser one has.
  if (!proposals.empty())
    std::ranges::copy(scores.own_pairs(proposals.back()), std::back_inserter(pairs));
  return sorted_distinct(std::move(pairs));
}

}  // namespace

std::vector<Combination> crowds_in_plots(const PairEvidence& pairs,
                                         std::span<const Grouping> proposals,
                                         const Symptoms& symptoms,
                                         std::span<const ColumnNumber> columns,
                                         std::span<const Combination> clauses) {
  // This far past the bar, a row's evidence counts in full.
  constexpr float full_lead = 0.1F;
  const std::vector<bool> unexplained = find_unexplained(symptoms, clauses);
  if (pairs.controls.empty() || !contains(unexplained, true)) return {};
  const Indices proposed = proposed_pairs(pairs.scores, proposals);
  const Matrix<float> scores = transpose(pairs.scores.in_pairs(proposed));
  const float beyond_any_pair = pairs.controls.at_best().tail(0).bar;

  std::vector<Combination> crowds(proposed.size());
  parallel_for(proposed.size(), [&](std::size_t k) {
    const PlotEvidence evidence(pairs, proposed[k], scores.row(k));
    const float bar =
        evidence.shows_crowd ? evidence.tail_bar : std::max(beyond_any_pair, evidence.tail_bar);
    const auto part = [&](float found) {
      return std::clamp((found - bar) / full_lead, 0.0F, 1.0F);
    };
    Indices members = count_to(evidence.outliers.size());
    std::erase_if(members,
                  [&](std::int32_t outlier) { return part(evidence.outliers[outlier]) < 0.5F; });

    const auto [first, second] = pairs.percentiles.pairs[proposed[k]];
    Combination crowd{{columns[first], columns[second]}};
    // Rows that are odd in one pair are somewhat so in many others, by turns under each seed.
    const auto is_news = [&](std::int32_t outlier) {
      return unexplained[outlier] || std::ranges::any_of(clauses, [&](const Combination& clause) {
               return clause.columns == crowd.columns && clause.strengths[outlier] > 0;
             });
    };
    if (2 * std::ranges::count_if(members, is_news) <= std::ssize(members)) return;
    const float strength = beyond_single_columns(
        symptoms, crowd.columns, members, 1 / static_cast<float>(evidence.controls.size() + 1));
    if (strength < plain_strength) return;  // Single columns say as much.
    for (const float found : evidence.outliers) crowd.strengths.push_back(strength * part(found));
    crowds[k] = std::move(crowd);
  });
  std::erase_if(crowds, [](const Combination& crowd) { return crowd.columns.empty(); });
  return crowds;
}

}  // namespace lpexplain
