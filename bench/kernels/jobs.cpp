#include "base/lists.hpp"
#include "cases.hpp"
#include "lpexplain/detect.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "stages/score/score.hpp"

namespace lpexplain::bench {
namespace {

PlantedTable million_rows(std::size_t features, std::size_t outliers) {
  return generate(
      {Fault::marginal, std::vector<std::size_t>(5, outliers / 5), 1'000'000, features});
}

void time_score_stage(const Run& run) {
  const PlantedTable planted = million_rows(100, 10'000);
  const RowSample sample = sample_rows(ArrayTable(planted.values), planted.outliers.rows, 0, {});
  const OrdinaryModel model(sample, count_to<ColumnNumber>(100));
  const ForestOptions forest = forest_options({}, model.controls());
  const Matrix<float> queries =
      model.scaled({{sample.outliers}, {sample.ordinary, 0, model.controls()}});
  run.time(495'000, [&] { score_pairs(run.engine, forest, model.training(), queries); });
}

/// The job opens a back end of its own. Events on this one's idle stream still time it from end to
/// end.
void time_jobs(const Run& run, std::size_t features, std::size_t outliers, bool exact) {
  const PlantedTable planted = million_rows(features, outliers);
  const Options options{.match = {.exact = exact}};
  run.time(static_cast<double>(outliers), [&] {
    explain(ArrayTable(planted.values), planted.outliers, options, run.engine.context);
  });
}

void time_detect(const Run& run) {
  const PlantedTable planted = million_rows(20, 1000);
  run.time(1e6, [&] { detect(ArrayTable(planted.values), {}, run.engine.context); });
}

}  // namespace

std::vector<Case> job_cases() {
  return {
      {"score_100x10000/trees", time_score_stage},
      {"explain_100x10000/outliers", [](const Run& run) { time_jobs(run, 100, 10'000, false); }},
      {"exact_30/outliers",
       [](const Run& run) { time_jobs(run, 30, run.size(10'000, 100'000), true); }},
      {"detect_20/rows", time_detect},
  };
}

}  // namespace lpexplain::bench
