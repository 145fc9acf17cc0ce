#include "tasks/explain/assemble.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "model/calibration.hpp"

namespace lpexplain {

namespace {

void count_values(const CategoryCells& cells, Findings& findings) {
  std::vector<std::map<std::string_view, std::size_t>> counts(findings.groups.size());
  for (std::size_t k = 0; k < findings.outliers.size(); ++k)
    ++counts[findings.outliers[k].group][cells.text(k)];
  for (std::size_t group = 0; group < counts.size(); ++group) {
    std::vector<ValueCount>& described = findings.groups[group].described;
    for (const auto& [value, rows] : counts[group]) described.push_back({std::string(value), rows});
    std::ranges::stable_sort(described, std::greater(), &ValueCount::rows);
  }
}

}  // namespace

Explanation assemble(TableInfo table, std::string outlier_rule, const Options& options,
                     TableSample sample, Findings findings, Causes causes) {
  std::vector<std::string> features = table.names_of(sample.usable.columns);
  std::ranges::move(sample.usable.skipped, std::back_inserter(table.skipped_columns));
  std::ranges::move(sample.usable.notes, std::back_inserter(table.notes));
  std::ranges::move(findings.notes, std::back_inserter(table.notes));
  for (std::size_t k = 0; k < findings.groups.size(); ++k) {
    findings.groups[k].reason = std::move(causes.of_groups[k]);
  }
  if (!table.described_column.empty()) count_values(sample.details.described, findings);
  for (std::size_t k = 0; k < findings.outliers.size(); ++k) {
    Outlier& outlier = findings.outliers[k];
    outlier.row = sample.rows[k];
    outlier.label = std::move(sample.details.labels[k]);
    outlier.reason = std::move(causes.of_rows[k]);
  }
  // The detector's words compare a row with its like, where a plot has only two columns.
  for (const Flag& flag : sample.flags) {
    Outlier& outlier = findings.outliers[position_in(sample.rows, flag.row)];
    if (flag.reason.kind != ReasonKind::nothing_stands_out || outlier.clear != true)
      outlier.reason = flag.reason;
  }
  std::vector<CategoryCells> ordinary_categories;
  ordinary_categories.reserve(sample.values.categories.size());
  for (const CategoryCells& cells : sample.values.categories)
    ordinary_categories.push_back(
        pick_cells(cells, count_from<std::size_t>(sample.rows.size(), cells.codes.size())));
  return {.table = std::move(table),
          .outlier_rule = std::move(outlier_rule),
          .options = options,
          .features = std::move(features),
          .feature_columns = std::move(sample.usable.columns),
          .judged = control_count(sample.values.ordinary.rows()) > 0,
          .groups = std::move(findings.groups),
          .outliers = std::move(findings.outliers),
          .outlier_values = std::move(sample.values.outliers),
          .outlier_categories = std::move(sample.details.categories),
          .ordinary_values = std::move(sample.values.ordinary),
          .ordinary_categories = std::move(ordinary_categories),
          .ordinary_rows = std::move(sample.values.ordinary_rows),
          .headline = std::move(causes.of_all.text),
          .headline_rule = std::move(causes.of_all.rule),
          .selection = std::move(findings.selection),
          .alternatives = std::move(findings.alternatives),
          .global_plots = std::move(findings.global_plots),
          .global_incrimination = std::move(findings.global_incrimination),
          .arrays = std::move(findings.arrays),
          .flags = std::move(sample.flags)};
}

}  // namespace lpexplain
