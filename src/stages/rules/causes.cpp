#include "stages/rules/causes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "base/threads.hpp"
#include "data/rule_text.hpp"
#include "model/contrast/contrast_table.hpp"
#include "stages/rules/group_text.hpp"
#include "stages/rules/row_text.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t rows_per_slice = 16384;  // Between checks for a request to stop.
constexpr std::size_t rows_per_task = 256;

/// All that the words about groups may look at.
std::vector<ColumnNumber> columns_to_word(const JudgedOutliers& judged) {
  std::vector<ColumnNumber> columns = columns_in(judged.headline);
  for (const JudgedGroup& group : judged.groups) {
    if (group.clear != true) continue;
    std::ranges::copy(columns_in(group.rule.clauses), std::back_inserter(columns));
    if (!group.rule.clauses.empty()) continue;
    columns.insert(columns.end(), group.block.begin(), group.block.end());
    if (group.plot) columns.insert(columns.end(), {group.plot->first, group.plot->second});
  }
  return sorted_distinct(std::move(columns));
}

/// Fills in each rule's count of ordinary matches: from the sample if that has them all, and else
/// from the table.
void count_ordinary(std::span<Rule* const> rules, const ContrastTable& sampled, const Table& table,
                    const Context& context) {
  if (rules.empty()) return;
  std::vector<RowFilter> filters;
  for (const Rule* rule : rules) filters.push_back(rule->clauses);
  std::vector<RowNumber> counts;
  if (std::cmp_equal(sampled.rows(), table.info().rows) && table.info().empty_rows.empty()) {
    for (const RowFilter& filter : filters)
      counts.push_back(count_matches(filter, sampled.views()));
  } else {
    counts = table.count(context, filters);
  }
  ColumnViews outliers = sampled.views();
  outliers.rows = sampled.outliers();
  for (std::size_t k = 0; k < rules.size(); ++k)
    rules[k]->ordinary_matches = counts[k] - count_matches(filters[k], outliers);
}

std::string counts_text(const Rule& rule, std::ptrdiff_t size, std::string_view noun,
                        RowNumber ordinary) {
  return fmt::format("in {} of {}, and in {} of {}", count_text(rule.matches),
                     count_text(size, noun), count_text(rule.ordinary_matches),
                     count_text(ordinary, "ordinary row"));
}

/// Whether one group's rule covers about the same outliers, and far fewer ordinary rows.
bool is_outdone(const Rule& headline, std::span<const Cause> groups) {
  return std::ranges::any_of(groups, [&](const Cause& group) {
    return group.rule && 20 * group.rule->matches >= 19 * headline.matches &&
           2 * group.rule->ordinary_matches < headline.ordinary_matches;
  });
}

}  // namespace

Causes find_causes(const Table& table, const RowSample& sample, const JudgedOutliers& judged,
                   const Context& context) {
  const Progress progress(context, "reasons");
  const TableInfo& info = table.info();
  const std::size_t outliers = judged.rows.size();
  const ContrastTable sampled(sample, columns_to_word(judged));
  RowDescriber describer(sample.ordinary, info.features);

  Causes causes{std::vector<Cause>(judged.groups.size()), std::vector<Cause>(outliers)};
  std::vector<const Clause*> passed(outliers);
  parallel_for(judged.groups.size(), [&](std::size_t k) {
    const JudgedGroup& group = judged.groups[k];
    Cause& cause = causes.of_groups[k] = word_group(info, group, sampled, describer);
    if (!cause.rule) return;
    cause.rule->matches = std::ssize(group.rule.matching);
    for (auto clause = group.rule.clauses.rbegin(); clause != group.rule.clauses.rend(); ++clause) {
      for (const std::int32_t member : rows_passing(*clause, sampled.views(), group.rule.matching))
        passed[member] = &*clause;
    }
  });

  const RowWriter writer{info, sample, describer};
  for (std::size_t first = 0; first < outliers; first += rows_per_slice) {
    progress.reach(static_cast<double>(first) / static_cast<double>(outliers));
    parallel_blocks(std::min(rows_per_slice, outliers - first), rows_per_task,
                    [&](std::size_t begin, std::size_t end) {
                      for (std::size_t k = first + begin; k < first + end; ++k)
                        causes.of_rows[k] = writer.cause_of(k, judged.rows[k], passed[k]);
                    });
  }

  std::vector<Rule*> rules;
  for (Cause& cause : causes.of_groups) {
    if (cause.rule) rules.push_back(&*cause.rule);
  }
  if (!judged.headline.empty()) {
    rules.push_back(&causes.of_all.rule.emplace(spell_rule(judged.headline, info)));
    rules.back()->matches =
        std::ssize(rows_passing(judged.headline[0], sampled.views(), count_to(outliers)));
  }
  count_ordinary(rules, sampled, table, context);

  const RowNumber ordinary = info.filled_rows() - std::ssize(judged.rows);
  for (std::size_t k = 0; k < judged.groups.size(); ++k) {
    Cause& cause = causes.of_groups[k];
    if (!cause.rule) continue;
    const bool said = (cause.text + " (").starts_with(cause.rule->text + " (");
    cause.text += fmt::format(
        ": {} {}", said ? "this holds" : cause.rule->text,
        counts_text(*cause.rule, std::ssize(judged.groups[k].members), "row", ordinary));
  }
  if (causes.of_all.rule && is_outdone(*causes.of_all.rule, causes.of_groups))
    causes.of_all.rule.reset();
  if (const std::optional<Rule>& rule = causes.of_all.rule) {
    causes.of_all.text =
        fmt::format("One rule covers {} the outliers: {} {}",
                    std::cmp_equal(rule->matches, outliers) ? "all" : "nearly all", rule->text,
                    counts_text(*rule, std::ssize(judged.rows), "outlier", ordinary));
  }
  progress.finish();
  return causes;
}

}  // namespace lpexplain
