#include "stages/rules/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "base/threads.hpp"
#include "lpexplain/reason.hpp"
#include "stages/rules/group_reason.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t rows_to_search = 4096;   // Enough to place a threshold to about 0.1%.
constexpr std::size_t rows_per_slice = 16384;  // Between checks for a request to stop.
constexpr std::size_t rows_per_task = 256;

Cause row_cause(const JudgedRow& row, std::span<const double> values, RowDescriber& describer) {
  const std::optional<ColumnPair>& shown = row.shown;
  Cause cause = shown
                    ? describer.describe(values, shown->first, shown->second, row.clear)
                    : Cause{ReasonKind::missing_values, "missing values keep it out of the plots"};

  // A value far out must not go unsaid because the group's plots are about other columns.
  if (!row.best) return cause;
  for (const ColumnNumber column : {row.best->first, row.best->second}) {
    if (shown && (column == shown->first || column == shown->second)) continue;
    const double value = values[column];
    const std::optional<UsualRange> usual = describer.usual_range(column);
    if (usual && std::max(usual->low - value, value - usual->high) > usual->high - usual->low) {
      cause.text += "; besides, " + describer.describe_value(value, column);
      cause.columns.push_back(column);
    }
  }
  return cause;
}

/// Whether most of the members that the plot draws have a usual value in both of its columns.
bool mostly_usual(ColumnPair plot, const ColumnViews& members, RowDescriber& describer) {
  const std::optional<UsualRange> usual_x = describer.usual_range(plot.first);
  const std::optional<UsualRange> usual_y = describer.usual_range(plot.second);
  if (!usual_x || !usual_y) return false;
  std::ptrdiff_t lead = 0;
  for (std::size_t row = 0; row < members.rows; ++row) {
    const double x = members.numbers[plot.first][row], y = members.numbers[plot.second][row];
    if (!std::isnan(x + y)) lead += usual_x->holds(x) && usual_y->holds(y) ? 1 : -1;
  }
  return lead > 0;
}

/// Those in the plots of the groups that may get a rule.
std::vector<ColumnNumber> rule_columns(std::span<const JudgedGroup> groups) {
  std::vector<ColumnNumber> columns;
  for (const JudgedGroup& group : groups) {
    if (can_have_rule(group))
      columns.insert(columns.end(), {group.plot->first, group.plot->second});
  }
  return sorted_distinct(std::move(columns));
}

std::vector<Rule*> rules_in(Causes& causes) {
  std::vector<Rule*> rules;
  for (Cause& cause : causes.of_groups) {
    if (cause.rule) rules.push_back(&*cause.rule);
  }
  if (causes.of_all.rule) rules.push_back(&*causes.of_all.rule);
  return rules;
}

/// Counts over the whole table, less the outliers.
void count_in_table(std::span<Rule* const> rules, const ColumnViews& outliers, const Table& table,
                    const Context& context) {
  if (rules.empty()) return;
  std::vector<RowFilter> filters;
  for (const Rule* rule : rules) filters.push_back(rule->clauses);
  const std::vector<RowNumber> counts = table.count(context, filters);
  for (std::size_t k = 0; k < rules.size(); ++k) {
    rules[k]->ordinary_matches = counts[k] - count_matches(rules[k]->clauses, outliers);
  }
}

void add_counts_to_text(Causes& causes, const JudgedOutliers& judged, RowNumber table_rows) {
  const auto counted = [&](const Rule& rule, std::ptrdiff_t size, std::string_view noun) {
    return fmt::format("{} in {} of {}, against {} of ordinary rows", rule.text,
                       count_text(rule.matches), count_text(size, noun),
                       percent_text(rule.ordinary_matches, table_rows - std::ssize(judged.rows)));
  };
  for (std::size_t k = 0; k < judged.groups.size(); ++k) {
    Cause& cause = causes.of_groups[k];
    if (cause.rule)
      cause.text += ": " + counted(*cause.rule, std::ssize(judged.groups[k].members), "row");
  }
  if (const std::optional<Rule>& rule = causes.of_all.rule) {
    causes.of_all.text =
        fmt::format("One rule covers {} the outliers: {}",
                    rule->matches == std::ssize(judged.rows) ? "all" : "nearly all",
                    counted(*rule, std::ssize(judged.rows), "outlier"));
  }
}

}  // namespace

Causes find_causes(const Table& table, const RowSample& sample, const JudgedOutliers& judged,
                   const Context& context) {
  const Progress progress(context, "reasons");
  const std::size_t outlier_count = judged.rows.size(), sampled = sample.ordinary.rows();
  const std::vector<ColumnNumber> columns = rule_columns(judged.groups);
  const ColumnCopies ordinary(
      sample.ordinary, columns,
      count_to<std::size_t>(sample.whole ? sampled : std::min(sampled, rows_to_search)));
  const ColumnCopies outliers(sample.outliers, columns, count_to<std::size_t>(outlier_count));
  const RuleBackground background{table.info(), ordinary.views().first(rows_to_search),
                                  judged.pairs_searched};
  RowDescriber describer(sample.ordinary, table.info().features);

  Causes causes{std::vector<Cause>(judged.groups.size()), std::vector<Cause>(outlier_count)};
  const auto describe_rows = [&](std::size_t first) {
    const std::size_t count = std::min(rows_per_slice, outlier_count - first);
    parallel_blocks(count, rows_per_task, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = first + begin; k < first + end; ++k) {
        causes.of_rows[k] = row_cause(judged.rows[k], sample.outliers.row(k), describer);
      }
    });
  };
  std::vector<std::function<void()>> tasks = {[&] { describe_rows(0); }};
  for (std::size_t k = 0; k < judged.groups.size(); ++k) {
    tasks.emplace_back([&, k] {
      const JudgedGroup& group = judged.groups[k];
      const ColumnCopies members(sample.outliers, columns, group.members);
      const bool usual =
          can_have_rule(group) && mostly_usual(*group.plot, members.views(), describer);
      causes.of_groups[k] = draft_group_cause(background, group, members.views(), usual);
    });
  }
  tasks.emplace_back(
      [&] { causes.of_all.rule = draft_headline_rule(background, columns, outliers.views()); });
  parallel_for(tasks.size(), [&](std::size_t k) { tasks[k](); });
  for (std::size_t first = rows_per_slice; first < outlier_count; first += rows_per_slice) {
    progress.reach(static_cast<double>(first) / static_cast<double>(outlier_count));
    describe_rows(first);
  }

  const std::vector<Rule*> rules = rules_in(causes);
  if (sample.whole) {
    for (Rule* rule : rules)
      rule->ordinary_matches = count_matches(rule->clauses, ordinary.views());
  } else {
    count_in_table(rules, outliers.views(), table, context);
  }
  add_counts_to_text(causes, judged, table.info().rows);
  progress.finish();
  return causes;
}

}  // namespace lpexplain
