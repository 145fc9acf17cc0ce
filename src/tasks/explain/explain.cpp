#include "lpexplain/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/progress.hpp"
#include "data/usable_columns.hpp"
#include "lpexplain/error.hpp"
#include "model/ordinary_model.hpp"
#include "runtime/devices.hpp"
#include "runtime/limits.hpp"
#include "stages/judge/judge.hpp"
#include "stages/rules/reasons.hpp"
#include "tasks/explain/arrays.hpp"
#include "tasks/explain/grouping.hpp"
#include "tasks/explain/job_size.hpp"
#include "tasks/explain/presentation.hpp"

namespace lpexplain {
namespace {

void require_two_features(const Explanation& result) {
  if (result.features.size() >= 2) return;
  constexpr std::size_t most_listed = 8;
  std::string message =
      fmt::format("a plot needs 2 usable numeric columns, and the table has {}",
                  result.features.empty() ? "none" : "only " + result.features[0]);
  const auto& skipped = result.table.skipped_columns;
  for (std::size_t k = 0; k < std::min(skipped.size(), most_listed); ++k) {
    message +=
        fmt::format("{} {} ({})", k == 0 ? "; skipped:" : ",", skipped[k].name, skipped[k].reason);
  }
  if (skipped.size() > most_listed)
    message += fmt::format(" and {} more", skipped.size() - most_listed);
  throw InputError(message);
}

/// Reads the rows that the stages need, and fills in all that does not depend on them.
ForestInput read_digest(const Table& table, const std::vector<RowNumber>& rows,
                        const Context& context, Explanation& result) {
  const Progress progress(context, "sample");
  RowSample sample = sample_rows(table, rows, result.options.seed, context);
  result.feature_columns = usable_columns(sample, result.table);
  for (const std::size_t column : result.feature_columns) {
    result.features.push_back(result.table.features[column]);
  }
  require_two_features(result);

  ForestInput input = make_forest_input(result.options, sample, result.feature_columns);
  result.judged = input.controls() > 0;
  result.outlier_values = std::move(sample.outliers);
  result.ordinary_values = std::move(sample.ordinary);
  result.ordinary_rows = std::move(sample.ordinary_rows);
  std::vector<RowLabel> labels = table.label(context, rows);
  result.outliers.resize(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    result.outliers[k].row = rows[k];
    result.outliers[k].label = std::move(labels[k]);
  }
  progress.finish();
  return input;
}

void run_stages(const Engine& engine, const ForestInput& input, Explanation& result) {
  const Options& options = result.options;
  const std::size_t outliers = result.outliers.size();

  const auto all_scores = score_outliers(engine, options, input);

  const Progress ranking(engine.context, "rank");
  const Scores scores(engine, all_scores.slice_rows(0, outliers), options.score.top_pairs);
  if (std::ranges::max(scores.best()) == unscored) {
    throw InputError(
        "too many values are missing: no outlier has values in two columns that ordinary rows have "
        "too");
  }
  std::optional<Controls> controls;
  if (result.judged)
    controls.emplace(engine.download(all_scores.slice_rows(outliers, input.controls())));
  if (options.keep_arrays) {
    result.arrays = {.scores = scaled_scores(engine, scores),
                     .top_pairs = scores.top_pairs(),
                     .pairs = pair_matrix(input.percentiles.pairs)};
  }
  ranking.finish();

  const Grouping groups = find_groups(engine, options, scores, input.percentiles,
                                      result.arrays ? &*result.arrays : nullptr);
  present_groups(engine, {scores, input.percentiles, controls ? &*controls : nullptr}, groups,
                 result);

  if (options.groups.count && groups.count < *options.groups.count) {
    result.table.notes.push_back(
        {Note::Level::warning,
         fmt::format("{} groups were asked for, but only {} can be told apart",
                     *options.groups.count, groups.count)});
  }
}

}  // namespace

void require_explainable(const Table& table, const Options& options) {
  JobSize{options, table.info().rows, table.info().features.size(), 0}.require_readable();
}

Explanation explain(const Table& table, const Outliers& outliers, const Options& options,
                    const Context& context) {
  validate(options);
  Explanation result;
  result.table = table.info();
  result.outlier_rule = outliers.rule;
  result.options = options;
  const std::vector<RowNumber> rows = checked_rows(outliers, result.table.rows);
  JobSize size{options, result.table.rows, result.table.features.size(), rows.size()};
  size.require_readable();

  with_threads(context.threads, [&] {
    ForestInput input = read_digest(table, rows, context, result);
    if (rows.empty()) return;
    size.features = result.features.size();
    run_on_device(context, size.core_seconds(), [&](Backend& backend) {
      size.require_memory_on(backend);
      const Engine engine{backend, context, options.seed};
      input.percentiles.pairs =
          size.screens() ? screened_pairs(engine, input) : all_pairs(size.features);
      run_stages(engine, input, result);
    });
    if (size.screens()) {
      result.table.notes.push_back(
          {Note::Level::info,
           fmt::format("A few trees screened all {} pairs of columns, and the best {} were "
                       "searched in full.",
                       pair_count(size.features), input.percentiles.pairs.size())});
    }
    add_reasons(result, table, context);
  });
  return result;
}

}  // namespace lpexplain
