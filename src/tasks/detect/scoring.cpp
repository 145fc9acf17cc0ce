#include "tasks/detect/scoring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/progress.hpp"
#include "base/radix_sort.hpp"
#include "data/row_cells.hpp"
#include "lpexplain/error.hpp"
#include "model/launches.hpp"
#include "model/oddness/oddness_meter.hpp"
#include "model/oddness/tail_curve.hpp"
#include "runtime/limits.hpp"
#include "tasks/devices/devices.hpp"

namespace lpexplain {

void require_detectable(const TableInfo& table, std::size_t sample_rows) {
  if (table.filled_rows() < 2) {
    throw InputError(
        fmt::format("finding outliers needs 2 rows, and the table has {}", table.filled_rows()));
  }
  const auto rows = static_cast<double>(table.rows);
  const auto columns = static_cast<double>(table.features.size());
  const double sampled = std::min(rows, static_cast<double>(sample_rows)) * columns;
  require_memory(4 * sizeof(double) * sampled + 2 * sizeof(float) * rows,
                 fmt::format("scoring {} rows in {} columns", table.rows, table.features.size()),
                 "choose fewer columns or rows");
}

// At most one table in a hundred has a row beyond it by chance. In a short table the tails are less
// sure, so the bar stops falling.
float DetectorSample::bar() const {
  constexpr double tables = 100, fewest_rows = 2000;
  return static_cast<float>(
      std::log(tables * std::max(static_cast<double>(table_rows), fewest_rows)));
}

OddnessModel DetectorSample::model_without(const Engine& engine,
                                           std::span<const RowNumber> chosen) const {
  // Part of a crowd may not have been chosen.
  constexpr OddnessOptions options{.odd_share = 0.05};
  auto others = count_to<std::size_t>(rows.size());
  std::erase_if(others, [&](std::size_t k) { return std::ranges::binary_search(chosen, rows[k]); });
  if (2 * others.size() < rows.size()) return model(engine);
  return {engine, pick_rows(values, others), pick_in_each(categories, others), options};
}

OddnessModel DetectorSample::model(const Engine& engine) const {
  const double share = rare_share(static_cast<double>(table_rows));
  OddnessModel model(engine, values, categories, {.odd_share = share});

  // Rows may be odd in a few ways. If still more have an odd value, that is how this table is.
  constexpr std::size_t rows_to_tell = 2048;
  constexpr double ways = 2;
  std::vector<float> surprises;
  for (const Oddness& found : measure_sample(engine, model, values, categories, rows_to_tell))
    surprises.push_back(found.of_values);
  radix_sort(surprises);
  const double common = ways * share;
  const auto expected = static_cast<float>(1 - std::log(common));
  model.weight_of_values = expected / std::max(at_share(surprises, 1 - common), expected);
  model.full_surprise = bar();
  return model;
}

DetectorSample draw_detector_sample(const Table& table, std::uint64_t seed,
                                    const Context& context) {
  RowSample sample = sample_rows(table, {}, seed, context, oddness_sample_rows);
  add_details(table, {}, sample, context);
  return {std::move(sample.ordinary), std::move(sample.categories), table.info().filled_rows(),
          seed, std::move(sample.ordinary_rows)};
}

std::vector<float> score_oddness(const Engine& engine, const DetectorSample& sample,
                                 const OddnessModel& model, const Table& table) {
  std::vector<float> scores(table.info().rows);
  if (scores.empty()) return scores;
  const Progress progress(engine.context, "detect");
  const auto columns = count_to<ColumnNumber>(model.features() + model.categories.size());
  const std::size_t rows = std::min(
      scores.size(), rows_per_launch(engine, columns.size() + model.category_inputs.size()));
  const float bar = sample.bar();
  OddnessMeter meter(engine, model, rows);
  const auto add = [&](const Batch& batch, std::size_t first, std::size_t count,
                       std::size_t /*place*/) { meter.add(batch, first, count); };
  const auto launch = [&](RowNumber first, std::size_t count) {
    const std::span<const Oddness> found = meter.measure();
    parallel_blocks(count, 4096, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k)
        scores[first + k] = score_of(found[k].surprise, bar);
    });
    progress.reach(static_cast<double>(first + count) / static_cast<double>(scores.size()));
  };
  scan_in_launches(table, engine.context, columns, {rows}, add, launch);
  return scores;
}

std::vector<float> score_oddness(const DetectorSample& sample, const Table& table,
                                 const Context& context) {
  std::vector<float> scores;
  run_on_device(context, OddnessModel::core_seconds(table.info()), [&](Backend& backend) {
    const Engine engine{backend, context, sample.seed};
    scores = score_oddness(engine, sample, sample.model(engine), table);
  });
  return scores;
}

}  // namespace lpexplain
