#include "stages/rules/reasons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "base/threads.hpp"
#include "data/predicate.hpp"
#include "stages/rules/group_reason.hpp"
#include "tasks/explain/members.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t rows_to_search = 4096;   // Enough to place a threshold to about 0.1%.
constexpr std::size_t rows_per_slice = 16384;  // Between checks for a request to stop.
constexpr std::size_t rows_per_task = 256;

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

FeatureColumns head(FeatureColumns columns, std::size_t rows) {
  columns.rows = std::min(columns.rows, rows);
  return columns;
}

RowNumber ordinary_rows(const Explanation& explanation) {
  return explanation.table.rows - std::ssize(explanation.outliers);
}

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

/// Counts over the whole table, less the outliers.
void count_in_table(const Explanation& explanation, std::span<Rule* const> rules,
                    const FeatureColumns& outliers, const Table& table, const Context& context) {
  if (rules.empty()) return;
  std::vector<RowFilter> filters;
  for (const Rule* rule : rules) {
    for (Clause& clause : filters.emplace_back(rule->clauses)) {
      for (Threshold& threshold : clause) {
        threshold.feature = explanation.feature_columns[threshold.feature];
        threshold.other = explanation.feature_columns[threshold.other];
      }
    }
  }
  const std::vector<RowNumber> counts = table.count(context, filters);
  for (std::size_t k = 0; k < rules.size(); ++k) {
    rules[k]->ordinary_matches = counts[k] - count_matches(rules[k]->clauses, outliers);
  }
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

std::vector<Rule*> all_rules(Explanation& explanation) {
  std::vector<Rule*> rules;
  for (Group& group : explanation.groups) {
    if (group.reason.rule) rules.push_back(&*group.reason.rule);
  }
  if (explanation.headline_rule) rules.push_back(&*explanation.headline_rule);
  return rules;
}

void add_counts_to_text(Explanation& explanation) {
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
  const std::size_t outlier_count = explanation.outliers.size();
  if (outlier_count == 0) return;
  const Progress progress(context, "reasons");
  const std::vector<std::size_t> features = rule_features(explanation);
  const std::size_t sampled = explanation.ordinary_values.rows();
  const bool complete = std::cmp_equal(sampled, ordinary_rows(explanation));
  const Excerpt ordinary(
      explanation, explanation.ordinary_values, features,
      count_to<std::size_t>(complete ? sampled : std::min(sampled, rows_to_search)));
  const Excerpt outliers(explanation, explanation.outlier_values, features,
                         count_to<std::size_t>(outlier_count));
  const FeatureColumns searched = head(ordinary.columns(), rows_to_search);

  RowDescriber describer(explanation.ordinary_values, explanation.table.features);
  const auto describe_rows = [&](std::size_t first) {
    const std::size_t count = std::min(rows_per_slice, outlier_count - first);
    parallel_blocks(count, rows_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = first + begin; k < first + end; ++k) {
        explanation.outliers[k].reason = row_reason(explanation, k, describer);
      }
    });
  };
  std::vector<std::function<void()>> tasks = {[&] { describe_rows(0); }};
  const auto members = members_by_group(explanation);
  for (std::size_t k = 0; k < members.size(); ++k) {
    tasks.emplace_back([&, k] {
      Group& group = explanation.groups[k];
      const bool usual = can_have_rule(group) &&
                         mostly_usual(explanation, group.plots[0].features, members[k], describer);
      const Excerpt own(explanation, explanation.outlier_values, features, members[k]);
      group.reason = draft_group_reason(explanation, group, own.columns(), searched, usual);
    });
  }
  tasks.emplace_back([&] {
    explanation.headline_rule =
        draft_headline_rule(explanation, features, outliers.columns(), searched);
  });
  parallel_for(tasks.size(), [&](std::size_t k) { tasks[k](); });
  for (std::size_t first = rows_per_slice; first < outlier_count; first += rows_per_slice) {
    progress.reach(static_cast<double>(first) / static_cast<double>(outlier_count));
    describe_rows(first);
  }

  const std::vector<Rule*> rules = all_rules(explanation);
  if (complete) {
    for (Rule* rule : rules) {
      rule->ordinary_matches = count_matches(rule->clauses, ordinary.columns());
    }
  } else {
    count_in_table(explanation, rules, outliers.columns(), table, context);
  }
  add_counts_to_text(explanation);
  progress.finish();
}

}  // namespace lpexplain
