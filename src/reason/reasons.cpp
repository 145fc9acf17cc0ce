#include "reason/reasons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "reason/members.hpp"
#include "reason/numbers.hpp"
#include "reason/rule.hpp"
#include "reason/rule_search.hpp"
#include "support/progress.hpp"
#include "support/threads.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t rows_to_search = 4096;  // Enough to place a threshold to about 0.1%.

/// Some features of some rows, copied column by column.
class Excerpt {
 public:
  Excerpt(const Explanation& explanation, const Matrix<double>& values,
          std::span<const std::size_t> features, std::span<const std::size_t> rows)
      : cells_(features.size(), rows.size()) {
    columns_.rows = rows.size();
    columns_.values.resize(explanation.features.size());
    for (std::size_t k = 0; k < features.size(); ++k) {
      const std::size_t column = explanation.feature_columns[features[k]];
      std::ranges::transform(rows, cells_.row(k).begin(),
                             [&](std::size_t row) { return values(row, column); });
      columns_.values[features[k]] = cells_.row(k);
    }
  }
  Excerpt(const Excerpt&) = delete;
  Excerpt& operator=(const Excerpt&) = delete;

  [[nodiscard]] const FeatureColumns& columns() const { return columns_; }

 private:
  Matrix<double> cells_;
  FeatureColumns columns_;
};

std::vector<std::size_t> first_rows(std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), std::size_t{0});
  return rows;
}

FeatureColumns head(FeatureColumns columns, std::size_t rows) {
  columns.rows = std::min(columns.rows, rows);
  return columns;
}

RowNumber ordinary_rows(const Explanation& explanation) {
  return explanation.table.rows - std::ssize(explanation.outliers);
}

bool can_have_rule(const Group& group) { return group.clear == true && !group.plots.empty(); }

RowReason row_reason(const Explanation& explanation, std::size_t index, RowDescriber& describer) {
  const Outlier& outlier = explanation.outliers[index];
  const std::span<const double> values = explanation.outlier_values.row(index);
  const std::vector<std::size_t>& columns = explanation.feature_columns;
  const std::optional<FeaturePair>& shown = outlier.shown_pair;
  RowReason reason =
      shown
          ? describer.describe(values, columns[shown->first], columns[shown->second], outlier.clear)
          : RowReason{ReasonKind::missing_values, "missing values keep it out of the plots"};

  // A value far out must not go unsaid because the group's plots are about other columns.
  if (!outlier.best_pair) return reason;
  for (const std::size_t feature : {outlier.best_pair->first, outlier.best_pair->second}) {
    if (shown && (feature == shown->first || feature == shown->second)) continue;
    const double value = values[columns[feature]];
    const std::optional<UsualRange> usual = describer.usual_range(columns[feature]);
    if (usual && std::max(usual->low - value, value - usual->high) > usual->high - usual->low) {
      reason.text += "; besides, " + describer.describe_value(value, columns[feature]);
    }
  }
  return reason;
}

/// Whether most of the members that the plot draws have a usual value in both of its columns.
bool mostly_usual(const Explanation& explanation, FeaturePair pair,
                  std::span<const std::size_t> members, RowDescriber& describer) {
  const std::size_t x = explanation.feature_columns[pair.first];
  const std::size_t y = explanation.feature_columns[pair.second];
  const std::optional<UsualRange> usual_x = describer.usual_range(x);
  const std::optional<UsualRange> usual_y = describer.usual_range(y);
  if (!usual_x || !usual_y) return false;
  std::ptrdiff_t lead = 0;
  for (const std::size_t member : members) {
    const std::span<const double> values = explanation.outlier_values.row(member);
    if (std::isnan(values[x]) || std::isnan(values[y])) continue;
    lead += usual_x->holds(values[x]) && usual_y->holds(values[y]) ? 1 : -1;
  }
  return lead > 0;
}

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

std::string both_names(const Explanation& explanation, FeaturePair pair) {
  return explanation.features[pair.first] + " and " + explanation.features[pair.second];
}

constexpr std::string_view only_together = "each value is ordinary, the combination is not";

/// The kind of a group's rule, and the words that lead up to it.
GroupReason introduce_rule(const Explanation& explanation, std::span<const Clause> clauses,
                           bool usual, const std::string& columns, const FeatureColumns& ordinary) {
  const auto state = [&](const Threshold& threshold) {
    return explanation.features[threshold.feature] + (threshold.at_least ? " is high" : " is low");
  };
  const Threshold& first = clauses[0][0];
  const std::string& name = explanation.features[first.feature];
  const char* side = clauses.size() > 1 ? "too low or too high" : first.at_least ? "high" : "low";
  if (first.slope != 0) {
    return {ReasonKind::combination,
            fmt::format("{} is {} for its {} ({})", name, side, explanation.features[first.other],
                        usual ? only_together : "off the usual trend")};
  }
  if (std::ranges::all_of(clauses, [](const Clause& clause) { return clause.size() == 1; })) {
    return {ReasonKind::one_column, first.feature == clauses.back()[0].feature
                                        ? fmt::format("{} alone is {}", name, side)
                                        : fmt::format("{} or {} (either column alone)",
                                                      state(first), state(clauses.back()[0]))};
  }
  const std::string sides = clauses.size() == 1 ? state(first) + " and " + state(clauses[0][1])
                                                : "two kinds of row in " + columns;
  if (usual && breaks_a_relation(clauses, ordinary)) {
    return {ReasonKind::combination, fmt::format("{} ({})", sides, only_together)};
  }
  return {ReasonKind::both_columns, sides + " (both columns)"};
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
  const std::string columns = both_names(explanation, group.plots[0].features);
  if (usual) {
    return {ReasonKind::combination,
            fmt::format("in {}, {}; no simple rule holds", columns, only_together)};
  }
  return {ReasonKind::no_simple_rule,
          fmt::format("they stand out in {}, but no simple rule holds", columns)};
}

/// Its text still lacks the rule and the counts.
GroupReason draft_group_reason(const Explanation& explanation, const Group& group,
                               std::span<const std::size_t> members, bool usual,
                               const FeatureColumns& ordinary) {
  if (!can_have_rule(group)) return reason_without_rule(explanation, group, usual);
  const FeaturePair pair = group.plots[0].features;
  const Excerpt excerpt(explanation, explanation.outlier_values,
                        std::array{pair.first, pair.second}, members);
  std::vector<Clause> clauses = find_group_rule(pair, excerpt.columns(), ordinary, usual);
  const std::int64_t matches = count_matches(clauses, excerpt.columns());
  if (matches == 0) return reason_without_rule(explanation, group, usual);
  GroupReason reason =
      introduce_rule(explanation, clauses, usual, both_names(explanation, pair), ordinary);
  reason.rule = spell_rule(std::move(clauses), explanation.features);
  reason.rule->matches = matches;
  return reason;
}

/// Counts over the whole table, less the outliers.
void count_in_table(const Explanation& explanation, std::span<Rule* const> rules,
                    const FeatureColumns& outliers, const Table& table, const Context& context) {
  std::set<std::size_t> features;
  for (Rule* rule : rules) {
    rule->ordinary_matches = -count_matches(rule->clauses, outliers);
    for (const Clause& clause : rule->clauses) {
      for (const Threshold& threshold : clause) {
        features.insert(threshold.feature);
        if (threshold.slope != 0) features.insert(threshold.other);
      }
    }
  }
  std::vector<std::size_t> columns;
  columns.reserve(features.size());
  for (const std::size_t feature : features)
    columns.push_back(explanation.feature_columns[feature]);

  FeatureColumns rows = {.values = outliers.values};
  table.scan(context, columns, [&](const Batch& batch) {
    rows.rows = batch.rows;
    auto column = batch.columns.begin();
    for (const std::size_t feature : features) rows.values[feature] = *column++;
    parallel_for(rules.size(), [&](std::size_t k) {
      rules[k]->ordinary_matches += count_matches(rules[k]->clauses, rows);
    });
  });
}

std::string counted_rule_text(const Explanation& explanation, const Rule& rule, std::size_t size,
                              std::string_view noun) {
  return fmt::format("{} in {} of {}, against {} of ordinary rows", rule.text,
                     count_text(rule.matches), count_text(static_cast<std::int64_t>(size), noun),
                     percent_text(rule.ordinary_matches, ordinary_rows(explanation)));
}

/// Those in the first plots of the groups that may get a rule.
std::vector<std::size_t> rule_features(const Explanation& explanation) {
  std::set<std::size_t> features;
  for (const Group& group : explanation.groups) {
    if (!can_have_rule(group)) continue;
    features.insert({group.plots[0].features.first, group.plots[0].features.second});
  }
  return {features.begin(), features.end()};
}

void add_group_reasons(Explanation& explanation, RowDescriber& describer, const Table& table,
                       const Context& context) {
  const std::vector<std::size_t> features = rule_features(explanation);
  const std::size_t sampled = explanation.ordinary_values.rows();
  const bool complete = std::cmp_equal(sampled, ordinary_rows(explanation));
  const Excerpt ordinary(explanation, explanation.ordinary_values, features,
                         first_rows(complete ? sampled : std::min(sampled, rows_to_search)));
  const Excerpt outliers(explanation, explanation.outlier_values, features,
                         first_rows(explanation.outliers.size()));
  const FeatureColumns searched = head(ordinary.columns(), rows_to_search);

  const auto members = members_by_group(explanation);
  std::vector<bool> usual(members.size());
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Group& group = explanation.groups[k];
    usual[k] = can_have_rule(group) &&
               mostly_usual(explanation, group.plots[0].features, members[k], describer);
  }
  parallel_for(members.size(), [&](std::size_t k) {
    Group& group = explanation.groups[k];
    group.reason = draft_group_reason(explanation, group, members[k], usual[k], searched);
  });
  std::vector<Rule*> rules;
  for (Group& group : explanation.groups) {
    if (group.reason.rule) rules.push_back(&*group.reason.rule);
  }
  std::vector<Clause> headline = find_headline_rule(features, outliers.columns(), searched);
  if (!headline.empty()) {
    Rule& rule =
        explanation.headline_rule.emplace(spell_rule(std::move(headline), explanation.features));
    rule.matches = count_matches(rule.clauses, outliers.columns());
    rules.push_back(&rule);
  }

  if (complete) {
    for (Rule* rule : rules)
      rule->ordinary_matches = count_matches(rule->clauses, ordinary.columns());
  } else if (!rules.empty()) {
    count_in_table(explanation, rules, outliers.columns(), table, context);
  }

  for (Group& group : explanation.groups) {
    if (!group.reason.rule) continue;
    group.reason.text +=
        ": " + counted_rule_text(explanation, *group.reason.rule, group.size, "row");
  }
  if (const std::optional<Rule>& rule = explanation.headline_rule) {
    const std::size_t all = explanation.outliers.size();
    explanation.headline = fmt::format("One rule covers {} the outliers: {}",
                                       std::cmp_equal(rule->matches, all) ? "all" : "nearly all",
                                       counted_rule_text(explanation, *rule, all, "outlier"));
  }
}

}  // namespace

void add_reasons(Explanation& explanation, const Table& table, const Context& context) {
  if (explanation.outliers.empty()) return;
  const Progress progress(context, "reasons");
  RowDescriber describer(explanation.ordinary_values, explanation.table.features);
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    explanation.outliers[k].reason = row_reason(explanation, k, describer);
  }
  progress.reach(0.5);
  add_group_reasons(explanation, describer, table, context);
  progress.finish();
}

}  // namespace lpexplain
