#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "data/predicate.hpp"
#include "data/row_cells.hpp"
#include "lpexplain/assign.hpp"
#include "model/oddness/row_findings.hpp"
#include "tasks/assign/baseline.hpp"
#include "tasks/devices/devices.hpp"

namespace lpexplain {
namespace {

using Positions = std::vector<std::size_t>;

/// A wide table gives up rows to keep its model small.
std::size_t ordinary_rows_kept(std::size_t columns) {
  constexpr std::size_t most_cells = std::size_t{1} << 19;
  return std::clamp(most_cells / columns, oddness_sample_rows / 2, oddness_sample_rows);
}

/// For each group, positions in `explanation.outliers`.
std::vector<Positions> members_by_group(const Explanation& explanation) {
  std::vector<Positions> members(explanation.groups.size());
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    members[explanation.outliers[k].group].push_back(k);
  }
  return members;
}

/// Whether the cause lies in categories or missing values alone, which no plot shows.
bool is_outside_plots(const Cause& cause) {
  return !cause.changes.empty() && std::ranges::all_of(cause.changes, [](Change change) {
    return change == Change::category || change == Change::missing;
  });
}

/// A law of several columns shows only in a plot of them all. In any other, its members lie by
/// chance.
bool can_show(ColumnPair pair, const RowFilter& rule) {
  return rule.empty() || std::ranges::all_of(rule[0], [&](const Predicate& predicate) {
           return predicate.has_one_column() ||
                  (predicate.has_limit() &&
                   sorted_distinct(columns_of(predicate)) == std::vector{pair.first, pair.second});
         });
}

/// Whether `column` says which of several files a row is from. Later files have other names.
bool names_files(const Explanation& explanation, ColumnNumber column) {
  const TableInfo& table = explanation.table;
  if (table.files.empty() || column + 1 != table.described_number() || !table.is_category(column))
    return false;
  return std::ranges::all_of(explanation.outlier_categories.back().values, [&](const auto& value) {
    return std::ranges::count(table.files, value, &TableFile::name) > 0;
  });
}

// The first plot stands for the whole group. A later one often shows a few members by chance, and
// would draw in strangers, so it must be the best for a fair part of them.
KnownGroup known_group(const Explanation& explanation, const Group& group,
                       const Positions& members) {
  constexpr std::size_t most_members = 256;
  KnownGroup known{group.size, group.clear.value_or(false), group.reason.text};
  known.columns = group.reason.columns;
  if (const std::optional<Rule>& rule = group.reason.rule) {
    known.rule = rule->clauses;
    known.precision =
        static_cast<double>(rule->matches) /
        static_cast<double>(std::max<std::int64_t>(rule->matches + rule->ordinary_matches, 1));
    std::ranges::copy(columns_in(known.rule), std::back_inserter(known.columns));
  }
  const auto is_file = std::bind_front(names_files, std::cref(explanation));
  if (std::ranges::any_of(columns_in(known.rule), is_file)) known.rule.clear();
  if (is_outside_plots(group.reason)) return known;
  for (const Plot& plot : group.plots) {
    const bool first = &plot == &group.plots.front();
    const ColumnPair pair = explanation.columns_of(plot.features);
    if (!can_show(pair, known.rule)) continue;
    const Positions columns{pair.first, pair.second};
    Positions shown = members;
    std::erase_if(shown, [&](std::size_t k) {
      if (!first) return explanation.outliers[k].shown_pair != plot.features;
      return std::isnan(explanation.outlier_values(k, columns[0])) ||
             std::isnan(explanation.outlier_values(k, columns[1]));
    });
    if (shown.size() < (first ? 1 : std::max<std::size_t>(5, members.size() / 10))) continue;
    known.plots.push_back(
        {{pair.first, pair.second},
         pick_cells(explanation.outlier_values, thinned(shown, most_members), columns)});
  }
  return known;
}

/// A later row that is odd in one of these does not thereby stop being like its group.
void add_odd_columns(const Engine& engine, const Explanation& explanation,
                     const std::vector<Positions>& groups, ExplanationModel& model) {
  constexpr std::size_t most_examples = 256;
  const Baseline baseline(engine, model);
  for (std::size_t k = 0; k < groups.size(); ++k) {
    const Positions examples = thinned(groups[k], most_examples);
    const auto cells = pick_in_each(explanation.outlier_categories, examples);
    std::vector<ColumnNumber>& columns = model.groups[k].columns;
    for (const RowFinding& found :
         find_what_is_odd(engine, baseline.usual(), baseline.columns(),
                          pick_rows(explanation.outlier_values, examples), cells, baseline.bar())) {
      if (found.surprise > baseline.bar() && !found.cause.columns.empty())
        columns.push_back(found.cause.columns[0]);
    }
    std::erase_if(columns, std::bind_front(names_files, std::cref(explanation)));
    columns = sorted_distinct(std::move(columns));
  }
}

}  // namespace

ExplanationModel make_model(const Explanation& explanation, const Context& context) {
  const Progress progress(context, "model");
  const TableInfo& table = explanation.table;
  const auto rows = count_to<std::size_t>(
      std::min(explanation.ordinary_values.rows(), ordinary_rows_kept(table.described_number())));
  ExplanationModel model{.features = table.features,
                         .categories = table.categories,
                         .seed = explanation.options.seed,
                         .ordinary_values = pick_rows(explanation.ordinary_values, rows)};
  for (const std::string& name : table.features) {
    if (!contains(explanation.features, name)) model.optional_features.push_back(name);
  }
  model.ordinary_categories = pick_in_each(explanation.ordinary_categories, rows);
  // An explanation that was saved before it had its ordinary rows' categories leaves them unknown.
  model.ordinary_categories.resize(table.categories.size(),
                                   {{}, Indices(rows.size(), CategoryCells::missing)});
  require_ordinary_rows(model);

  const auto members = members_by_group(explanation);
  for (std::size_t g = 0; g < members.size(); ++g) {
    model.groups.push_back(known_group(explanation, explanation.groups[g], members[g]));
  }
  with_threads(context.threads, [&] {
    run_on_device(context, 0, [&](Backend& backend) {
      add_odd_columns({backend, context, model.seed}, explanation, members, model);
    });
  });
  progress.finish();
  return model;
}

}  // namespace lpexplain
