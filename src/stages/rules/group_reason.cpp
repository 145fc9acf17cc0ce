#include "stages/rules/group_reason.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "stages/rules/rule_search.hpp"

namespace lpexplain {
namespace {

/// Whether ordinary rows meet each clause far less often than its thresholds would by chance.
bool breaks_a_relation(std::span<const Clause> clauses, const FeatureColumns& ordinary) {
  const auto share = [&](const Clause& clause) {
    return static_cast<double>(count_matches({&clause, 1}, ordinary)) /
           static_cast<double>(ordinary.rows);
  };
  return std::ranges::all_of(clauses, [&](const Clause& clause) {
    return clause.size() == 2 && share(clause) < share({clause[0]}) * share({clause[1]}) / 3;
  });
}

constexpr std::string_view only_together = "each value is ordinary, the combination is not";

/// Such as "flow is low and speed is high".
std::string clause_phrase(const Clause& clause, std::span<const std::string> features) {
  std::string text;
  for (const Threshold& threshold : clause) {
    text += fmt::format("{}{} is {}", text.empty() ? "" : " and ", features[threshold.feature],
                        threshold.at_least ? "high" : "low");
  }
  return text;
}

/// The kind of a group's rule, and the words that lead up to it.
GroupReason introduce_rule(std::span<const Clause> clauses, std::span<const std::string> features,
                           bool usual, const FeatureColumns& ordinary) {
  const Threshold& first = clauses[0][0];
  const std::string& name = features[first.feature];
  const char* side = clauses.size() > 1 ? "too low or too high" : first.at_least ? "high" : "low";
  if (first.slope != 0) {
    return {ReasonKind::combination,
            fmt::format("{} is {} for its {} ({})", name, side, features[first.other],
                        usual ? only_together : "off the usual trend")};
  }
  const bool singles =
      std::ranges::all_of(clauses, [](const Clause& clause) { return clause.size() == 1; });
  if (singles && first.feature == clauses.back()[0].feature) {
    return {ReasonKind::one_column, fmt::format("{} alone is {}", name, side)};
  }
  std::string lead = clause_phrase(clauses[0], features);
  if (clauses.size() > 1)
    lead += (singles ? " or " : ", or ") + clause_phrase(clauses[1], features);
  if (singles) return {ReasonKind::one_column, lead + " (either column alone)"};
  if (!usual || !breaks_a_relation(clauses, ordinary)) {
    return {ReasonKind::both_columns, lead + " (both columns)"};
  }
  if (clauses.size() == 1) {  // As the plot reads: the vertical column for the horizontal one.
    const auto [across, up] = std::ranges::minmax(clauses[0], {}, &Threshold::feature);
    lead = clause_phrase({up}, features) + " for its " + features[across.feature];
  }
  return {ReasonKind::combination, fmt::format("{} ({})", lead, only_together)};
}

GroupReason reason_without_rule(const Explanation& explanation, const Group& group, bool usual) {
  if (group.plots.empty()) {
    return {ReasonKind::missing_values, "missing values keep these rows out of every plot"};
  }
  if (!group.clear) return {ReasonKind::not_judged, "too few ordinary rows to judge"};
  if (!*group.clear) {
    return {
        ReasonKind::nothing_stands_out,
        "nothing stands out: most of these rows look no odder than ordinary rows can by chance"};
  }
  const FeaturePair pair = group.plots[0].features;
  const std::string columns =
      explanation.features[pair.first] + " and " + explanation.features[pair.second];
  if (usual) {
    return {ReasonKind::combination,
            fmt::format("in {}, {}; no simple rule holds", columns, only_together)};
  }
  return {ReasonKind::no_simple_rule,
          fmt::format("they stand out in {}, but no simple rule holds", columns)};
}

/// Whether so many rows would rarely match by chance, in any of the pairs. A rule for two or three
/// rows is easy to find.
bool beats_chance(const Explanation& explanation, std::span<const Clause> clauses,
                  std::int64_t matches, const FeatureColumns& ordinary) {
  const auto features = static_cast<double>(explanation.features.size());
  const double share =
      static_cast<double>(count_matches(clauses, ordinary)) / static_cast<double>(ordinary.rows);
  return matches > 0 &&
         std::pow(share, static_cast<double>(matches)) * features * (features - 1) / 2 <= 0.01;
}

}  // namespace

GroupReason draft_group_reason(const Explanation& explanation, const Group& group,
                               const FeatureColumns& members, const FeatureColumns& ordinary,
                               bool usual) {
  if (!can_have_rule(group)) return reason_without_rule(explanation, group, usual);
  const FeaturePair pair = group.plots[0].features;
  std::vector<Clause> clauses = find_group_rule(pair, members, ordinary);
  const std::int64_t matches = count_matches(clauses, members);
  if (!beats_chance(explanation, clauses, matches, ordinary)) {
    return reason_without_rule(explanation, group, usual);
  }
  GroupReason reason = introduce_rule(clauses, explanation.features, usual, ordinary);
  reason.rule = spell_rule(std::move(clauses), explanation.features);
  reason.rule->matches = matches;
  return reason;
}

std::optional<Rule> draft_headline_rule(const Explanation& explanation,
                                        std::span<const std::size_t> features,
                                        const FeatureColumns& outliers,
                                        const FeatureColumns& ordinary) {
  std::vector<Clause> clauses = find_headline_rule(features, outliers, ordinary);
  const std::int64_t matches = count_matches(clauses, outliers);
  if (!beats_chance(explanation, clauses, matches, ordinary)) return {};
  Rule rule = spell_rule(std::move(clauses), explanation.features);
  rule.matches = matches;
  return rule;
}

}  // namespace lpexplain
