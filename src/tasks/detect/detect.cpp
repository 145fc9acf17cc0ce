#include "lpexplain/detect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/lists.hpp"
#include "base/progress.hpp"
#include "data/row_sample.hpp"
#include "lpexplain/error.hpp"
#include "model/calibration.hpp"
#include "model/row_forest.hpp"
#include "runtime/engine.hpp"
#include "runtime/limits.hpp"
#include "tasks/devices/devices.hpp"

namespace lpexplain {
namespace {

/// The score of a row as deep as the average one.
constexpr float even_score = 0.5F;
/// Rows that are all alike score 0.5 but for rounding.
constexpr float score_rounding = 1e-4F;

/// How many rows to score at once. A table's own batches would leave most of a GPU idle.
std::size_t rows_per_launch(const Engine& engine, std::size_t features) {
  constexpr double bytes_for_a_core = 1 << 19;
  constexpr std::size_t fewest = 1024;
  const std::size_t bytes =
      engine.room_for(static_cast<std::size_t>(engine.slice_of_work(bytes_for_a_core)));
  return std::max(bytes / (features * sizeof(float)), fewest);
}

std::vector<float> score_table(const Engine& engine, const Table& table,
                               const DetectorForest& detector, const Progress& progress) {
  const std::size_t features = detector.scales.size();
  std::vector<float> scores(table.info().rows);
  if (scores.empty()) return scores;
  const auto splits = engine.upload(detector.splits);
  Matrix<float> scaled(features, std::min(scores.size(), rows_per_launch(engine, features)));
  const auto rows = engine.matrix(features, scaled.columns());
  const auto found = engine.matrix(1, scaled.columns());

  std::size_t done = 0, waiting = 0;
  const auto launch = [&] {
    progress.reach(static_cast<double>(done) / static_cast<double>(scores.size()));
    engine.copy(view_of(scaled).first_columns(waiting), rows.first_columns(waiting));
    engine.backend.score_rows(
        {splits.data, splits.columns, rows.first_columns(waiting), detector.exponent, found.data});
    engine.copy(found.first_columns(waiting), View<float>{&scores[done], 1, waiting, waiting});
    done += std::exchange(waiting, 0);
  };
  table.scan(engine.context, count_to<std::size_t>(features), [&](const Batch& batch) {
    for (std::size_t first = 0; first < batch.rows;) {
      const std::size_t count = std::min(batch.rows - first, scaled.columns() - waiting);
      parallel_for(features, [&](std::size_t feature) {
        std::ranges::transform(batch.columns[feature].subspan(first, count),
                               &scaled(feature, waiting), detector.scales[feature]);
      });
      first += count;
      waiting += count;
      if (waiting == scaled.columns()) launch();
    }
  });
  if (waiting > 0) launch();
  return scores;
}

}  // namespace

DetectOptions detect_options_for(const Options& options) {
  return {.seed = options.seed, .fence = options.method != Method::paper};
}

Detector fit_detector(const Table& table, const DetectOptions& options, const Context& context) {
  require_forest(options.trees, options.sample);
  const TableInfo& info = table.info();
  if (info.features.empty())
    throw InputError("finding outliers needs a numeric column: there is none");
  if (info.rows < 2) {
    throw InputError(fmt::format("finding outliers needs 2 rows, and the table has {}", info.rows));
  }
  const auto rows = static_cast<double>(info.rows);
  const double sampled =
      std::min<double>(rows, most_sampled_rows) * static_cast<double>(info.features.size());
  require_memory(2 * sizeof(double) * sampled + 2 * sizeof(float) * rows,
                 fmt::format("scoring {} rows in {} columns", info.rows, info.features.size()),
                 "choose fewer columns or rows");

  const auto forest = std::make_shared<DetectorForest>();
  with_threads(context.threads, [&] {
    const OrdinaryModel model(sample_rows(table, {}, options.seed, context),
                              count_to<ColumnNumber>(info.features.size()),
                              {.measure_spreads = false, .keep_controls = false});
    *forest = fit_row_forest(model, options.trees, options.sample, options.seed);
  });
  return forest;
}

std::vector<float> score_rows(const Detector& detector, const Table& table,
                              const Context& context) {
  const TableInfo& info = table.info();
  if (info.features.size() != detector->scales.size()) {
    throw InputError(fmt::format("the forest grew on {} columns, and the table has {}",
                                 detector->scales.size(), info.features.size()));
  }
  const double core_seconds =
      4e-11 * static_cast<double>(info.rows) * static_cast<double>(detector->splits.size());
  std::vector<float> scores;
  with_threads(context.threads, [&] {
    const Progress progress(context, "detect");
    run_on_device(context, core_seconds, [&](Backend& backend) {
      scores = score_table({backend, context}, table, *detector, progress);
    });
  });
  return scores;
}

Detection flag_outliers(std::vector<float> scores, bool fence) {
  Detection result{std::move(scores)};
  const float bar = fence ? upper_fence(result.scores) : even_score;
  result.threshold = std::max(bar, even_score) + score_rounding;
  for (RowNumber row = 0; row < std::ssize(result.scores); ++row) {
    if (result.scores[row] > result.threshold) result.outliers.rows.push_back(row);
  }
  result.outliers.rule = fmt::format("an isolation forest (score above {:.3g}{})", result.threshold,
                                     bar > even_score ? ", the scores' upper fence" : "");
  return result;
}

Detection detect(const Table& table, const DetectOptions& options, const Context& context) {
  const Progress progress(context, "detect");
  const Detector detector = fit_detector(table, options, context);
  Detection result = flag_outliers(score_rows(detector, table, context), options.fence);
  progress.finish();
  return result;
}

}  // namespace lpexplain
