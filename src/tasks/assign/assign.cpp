#include "lpexplain/assign.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/progress.hpp"
#include "lpexplain/records.hpp"
#include "model/calibration.hpp"
#include "tasks/assign/filing.hpp"
#include "tasks/assign/forests.hpp"
#include "tasks/devices/devices.hpp"

namespace lpexplain {
namespace {

/// Shows `visit` the rows of `table` from `first` on, in batches of `size` rows x `columns`,
/// whatever the table's own.
void scan_in_batches(const Table& table, std::span<const std::size_t> columns, RowNumber first,
                     std::size_t size, const Context& context,
                     const std::function<void(RowNumber first, const Matrix<double>&)>& visit) {
  Matrix<double> values;
  std::size_t filled = 0;
  table.scan(context, columns, [&](const Batch& batch) {
    for (auto row = static_cast<std::size_t>(std::max<RowNumber>(first - batch.first_row, 0));
         row < batch.rows; ++row) {
      if (filled == 0) {
        values =
            Matrix<double>(std::min<std::size_t>(size, table.info().rows - first), columns.size());
      }
      for (std::size_t j = 0; j < columns.size(); ++j) values(filled, j) = batch.columns[j][row];
      if (++filled < values.rows()) continue;
      visit(first, values);
      first += static_cast<RowNumber>(std::exchange(filled, 0));
    }
  });
}

Cause reason_for(const Assignment& row, std::span<const double> values, RowDescriber& describer) {
  if (!row.shown_pair)
    return {ReasonKind::missing_values, "not judged: too many values are missing"};
  return describer.describe(values, row.shown_pair->first, row.shown_pair->second, row.clear);
}

void assign_on(Backend& backend, const ExplanationModel& model, const ModelForests& forests,
               const Table& table, RowNumber& rows_done,
               const std::function<void(const AssignedRows&)>& visit, const Context& context) {
  std::vector<std::size_t> columns;
  for (const std::string& name : model.features) {
    columns.push_back(find_column(table.info().features, name));
  }
  const Progress progress(context, "assign");
  const PairScorer scorer = forests.scorer_on(backend, context);
  const std::vector<GroupPlot> plots = group_plots(model, forests.ordinary());
  const std::size_t controls = forests.ordinary().controls();
  RowDescriber describer(model.ordinary_values, model.features);

  // The controls go with every batch, as that is cheaper than growing forests for them alone.
  const auto assign_batch = [&](RowNumber first, const Matrix<double>& values) {
    const Context part = progress.part(first, values.rows(), table.info().rows);
    const Matrix<float> scaled =
        forests.ordinary().scaled({{values}, {model.ordinary_values, 0, controls}});
    std::vector<Assignment> rows =
        file_rows(model, plots, scaled, forests.rank(scorer, scaled, controls, part));
    const auto numbers = count_from<RowNumber>(first, first + rows.size());
    RowDetails details = table.details(context, numbers);
    parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) {
        rows[k].row = numbers[k];
        rows[k].label = std::move(details.labels[k]);
        rows[k].reason = reason_for(rows[k], values.row(k), describer);
      }
    });
    visit({rows, values, details.categories});
    rows_done = numbers.back() + 1;
  };
  scan_in_batches(table, columns, rows_done, forests.rows_per_batch(scorer.engine()), context,
                  assign_batch);
  progress.finish();
}

}  // namespace

double ExplanationModel::chance_level() const {
  const auto controls = static_cast<double>(control_count(ordinary_values.rows()));
  return std::max(0.02, 1 / (controls + 1));
}

std::string_view row_status_name(RowStatus status) {
  return status == RowStatus::ordinary ? "ordinary" : status == RowStatus::known ? "known" : "new";
}

void assign(const ExplanationModel& model, const Table& table,
            const std::function<void(const AssignedRows&)>& visit, const Context& context) {
  with_threads(context.threads, [&] {
    const ModelForests forests(model);
    RowNumber rows_done = 0;  // If a GPU fails, the CPU goes on from here.
    run_on_device(context, forests.core_seconds(table.info().rows), [&](Backend& backend) {
      assign_on(backend, model, forests, table, rows_done, visit, context);
    });
  });
}

std::vector<Assignment> assign(const ExplanationModel& model, const Table& table,
                               const Context& context) {
  std::vector<Assignment> all;
  const auto keep = [&](const AssignedRows& assigned) {
    all.insert(all.end(), assigned.rows.begin(), assigned.rows.end());
  };
  assign(model, table, keep, context);
  return all;
}

}  // namespace lpexplain
