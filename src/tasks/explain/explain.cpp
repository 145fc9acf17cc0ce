#include "lpexplain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/progress.hpp"
#include "base/threads.hpp"
#include "data/set_aside_check.hpp"
#include "lpexplain/error.hpp"
#include "stages/score/score.hpp"
#include "tasks/devices/devices.hpp"
#include "tasks/explain/assemble.hpp"
#include "tasks/explain/job_size.hpp"
#include "tasks/explain/run_stages.hpp"
#include "tasks/explain/wholes.hpp"

namespace lpexplain {
namespace {

void require_columns(const TableInfo& table, const UsableColumns& usable, const Options& options) {
  if (options.contrasts() ? !usable.contrasted.empty() : usable.columns.size() >= 2) return;
  constexpr std::size_t most_listed = 8;
  std::string message =
      options.contrasts()
          ? "no column varies"
          : fmt::format(
                "a plot needs 2 usable numeric columns, and the table has {}",
                usable.columns.empty() ? "none" : "only " + table.name_of(usable.columns[0]));
  std::vector<SkippedColumn> skipped = table.skipped_columns;
  for (const std::string& name : table.categories) skipped.push_back({name, "category"});
  skipped.insert(skipped.end(), usable.skipped.begin(), usable.skipped.end());
  for (std::size_t k = 0; k < std::min(skipped.size(), most_listed); ++k) {
    message +=
        fmt::format("{} {} ({})", k == 0 ? "; skipped:" : ",", skipped[k].name, skipped[k].reason);
  }
  if (skipped.size() > most_listed)
    message += fmt::format(" and {} more", skipped.size() - most_listed);
  throw InputError(message);
}

TableSample sample_table(const Table& table, std::vector<RowNumber> rows, const Options& options,
                         const Context& context) {
  RowSample values = sample_rows(table, rows, options.seed, context);
  auto [details, set_aside] = add_probed_details(table, rows, values, context);
  UsableColumns usable = usable_columns(values, table.info());
  require_columns(table.info(), usable, options);
  return {std::move(rows), std::move(details), std::move(values), std::move(usable),
          std::move(set_aside)};
}

Findings search(const OrdinaryModel& model, const TableSample& sample, RowNumber table_rows,
                const Options& options, const Context& context) {
  const JobSize size{options, table_rows, model.features(), sample.rows.size()};
  Findings findings;
  run_on_device(context, size.core_seconds(), [&](Backend& backend) {
    size.require_memory_on(backend);
    findings = run_stages({backend, context, options.seed}, options, model, sample, size.screens());
  });
  return findings;
}

}  // namespace

void require_explainable(const Table& table, const Options& options) {
  JobSize{options, table.info().rows, table.info().features.size(), 0}.require_readable();
}

Explanation explain(const Table& table, const Outliers& outliers, const Options& options,
                    const Context& context) {
  const TableInfo& info = table.info();
  validate(options);
  std::vector<RowNumber> rows = checked_rows(outliers, info.rows);
  const JobSize size{options, info.rows, info.features.size(), rows.size()};
  size.require_readable();
  const auto opening = rows.empty() ? std::future<void>() : warm_up(context, size.core_seconds());

  Explanation explanation;
  with_threads(context.threads, [&] {
    const Progress sampling(context, "sample");
    TableSample sample = sample_table(table, std::move(rows), options, context);
    std::ranges::copy_if(outliers.flags, std::back_inserter(sample.flags), [&](const Flag& flag) {
      return std::ranges::binary_search(sample.rows, flag.row);
    });
    const OrdinaryModel model(sample.values, sample.usable.columns, ordinary_options(options));
    sampling.finish();
    sample.episodes = episodes_in(table, sample, options, context);

    Findings findings;
    Causes causes;
    if (!sample.rows.empty()) {
      findings = search(model, sample, info.rows, options, context);
      causes = find_causes(table, sample.values, findings.judged, context);
    }
    Episodes episodes = std::move(sample.episodes);
    const SetAsideCells set_aside = std::move(sample.set_aside);
    explanation = assemble(info, outliers.rule, options, std::move(sample), std::move(findings),
                           std::move(causes));
    add_episodes(explanation, std::move(episodes));
    add_set_aside_notes(explanation, table, set_aside, context);
    add_changes(explanation, table, outliers, context);
  });
  return explanation;
}

}  // namespace lpexplain
