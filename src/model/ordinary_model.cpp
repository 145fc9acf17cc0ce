#include "model/ordinary_model.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "model/screen.hpp"
#include "stages/judge/judge.hpp"
#include "stages/match/match.hpp"
#include "stages/score/close_calls.hpp"

namespace lpexplain {
namespace {

using Measure = ForestOptions::Measure;

void warp_in_place(const ColumnWarp& warp, std::span<float> values) {
  std::ranges::transform(values, values.begin(), std::cref(warp));
}

}  // namespace

Matrix<float> ForestInput::scaled(RowStack rows) const {
  Matrix<float> columns = scaled_columns(scales, rows);
  parallel_for(warps.size(), [&](std::size_t k) { warp_in_place(warps[k], columns.row(k)); });
  return columns;
}

ForestOptions forest_options(const Options& options) {
  const ScoreOptions& score = options.score;
  if (options.scorer == Scorer::knn) {
    constexpr std::size_t samples_worth = 8;
    return {1, std::min(samples_worth * score.sample, largest_sample), Measure::neighbours};
  }
  if (options.method == Method::paper)
    return {score.trees.value_or(30), score.sample, Measure::classic};
  return {score.trees.value_or(100), score.sample,
          options.uses(Step::insertion) ? Measure::insertion : Measure::classic};
}

ForestInput make_forest_input(const Options& options, const RowSample& sample,
                              std::span<const std::size_t> columns) {
  ForestInput input;
  input.options = forest_options(options);
  input.options.held_out = control_count(sample.ordinary.rows());
  input.scales = fit_scales(columns, {{sample.ordinary}, {sample.outliers}});
  input.queries =
      scaled_columns(input.scales, {{sample.outliers}, {sample.ordinary, 0, input.controls()}});
  // The classic forest samples all rows. The others keep outliers out, so that none masks another.
  const Matrix<double> sampled = input.options.measure == Measure::classic
                                     ? pick_rows(sample.outliers, sample.sampled_outliers)
                                     : Matrix<double>();
  input.training = scaled_columns(input.scales, {{sample.ordinary}, {sampled}});

  input.percentiles = {Matrix<float>(columns.size(), input.queries.columns()),
                       sample.outliers.rows()};
  input.warps.resize(columns.size());
  parallel_for(columns.size(), [&](std::size_t k) {
    const ColumnSpread spread(input.training.row(k).first(sample.ordinary.rows()));
    std::ranges::transform(input.queries.row(k), input.percentiles.shares.row(k).begin(),
                           [&](float value) { return spread.percentile(value); });
    input.warps[k] = {spread, options.method != Method::paper && options.uses(Step::warp)};
    warp_in_place(input.warps[k], input.training.row(k));
    warp_in_place(input.warps[k], input.queries.row(k));
  });
  return input;
}

bool sharpens(const Options& options) {
  return options.method == Method::refined && options.scorer == Scorer::forest &&
         !options.score.trees && options.uses(Step::sharpen);
}

std::vector<FeaturePair> screened_pairs(const Engine& engine, const ForestInput& input) {
  const std::size_t outliers = input.percentiles.outliers;
  Indices rows = outliers_to_match({}, count_to(outliers), engine.seed);
  const std::size_t sampled = rows.size();
  for (std::size_t k = 0; k < input.controls(); ++k)
    rows.push_back(static_cast<std::int32_t>(outliers + k));
  return screen_pairs(engine, input.options, input.training,
                      transpose(pick_rows(transpose(input.queries), rows)), sampled);
}

DeviceMatrix<float> score_outliers(const Engine& engine, const Options& options,
                                   const ForestInput& input) {
  const std::vector<FeaturePair>& pairs = input.percentiles.pairs;
  auto scores = score_pairs(engine, input.options, input.training, input.queries, pairs);
  if (!sharpens(options)) return scores;

  // These trees grow on the controls too, as on a small table the choice of those is most of the
  // noise. The controls keep their first scores, which are of trees of the same size.
  const Progress progress(engine.context, "sharpen");
  const View<float> of_outliers = scores.slice_rows(0, input.percentiles.outliers);
  constexpr std::size_t ranks_compared = 8;
  const ScoreTarget close{of_outliers, pairs,
                          close_pairs(Scores(engine, of_outliers, ranks_compared))};
  const std::size_t sample =
      std::min(input.options.sample, input.training.columns() - input.controls());
  if (!close.chosen.empty()) {
    PairScorer(engine, {close_call_trees, sample, input.options.measure}, input.training)
        .score(engine.upload(input.queries), close, progress);
  }
  progress.finish();
  return scores;
}

}  // namespace lpexplain
