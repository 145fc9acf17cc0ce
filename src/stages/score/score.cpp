#include "stages/score/score.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "model/screen.hpp"

namespace lpexplain {
namespace {

using Measure = ForestOptions::Measure;

/// The pairs that many outliers cannot tell from their best, within the noise of the scores. Which
/// of them wins decides the groups, so they are worth more trees. Ascending.
Indices close_pairs(const Scores& scores) {
  constexpr float noise = 0.03F;
  constexpr double least_share = 0.08;
  const Matrix<float>& top = scores.top_scores();
  std::vector<double> calls(scores.pairs());
  for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier) {
    const auto tied = std::ranges::count_if(top.row(outlier), [&](float score) {
      return score != unscored && top(outlier, 0) - score < noise;
    });
    for (std::ptrdiff_t rank = 0; tied > 1 && rank < tied; ++rank)
      ++calls[scores.top_pairs()(outlier, rank)];
  }
  Indices close = count_to(scores.pairs());
  std::erase_if(close, [&](std::int32_t pair) {
    return calls[pair] < least_share * static_cast<double>(scores.outliers());
  });
  std::ranges::stable_sort(close, std::greater(), [&](std::int32_t pair) { return calls[pair]; });
  close.resize(std::min(close.size(), most_close_pairs(scores.pairs())));
  return sorted_distinct(std::move(close));
}

// These trees grow on the controls too, as on a small table the choice of those is most of the
// noise. The controls keep their first scores, which are of trees of the same size.
void sharpen(const Engine& engine, const ForestOptions& forest, const OrdinaryModel& model,
             const Matrix<float>& queries, const ScoredRows& scored) {
  constexpr std::size_t ranks_compared = 8;
  const Progress progress(engine.context, "sharpen");
  const ScoreTarget close{
      scored.of_outliers(), scored.percentiles.pairs,
      close_pairs(Scores(engine, scored.of_outliers(), ranks_compared, as_they_are))};
  const std::size_t sample = std::min(forest.sample, model.training().columns() - model.controls());
  if (!close.chosen.empty()) {
    PairScorer(engine, {close_call_trees, sample, forest.measure}, model.training())
        .score(engine.upload(queries), close, progress);
  }
  progress.finish();
}

}  // namespace

// The classic forest samples all rows. The others keep outliers out, so that none masks another.
OrdinaryOptions ordinary_options(const Options& options) {
  return {.even_out = options.method != Method::paper && options.uses(Step::warp),
          .with_outliers = forest_options(options, 0).measure == Measure::classic};
}

ForestOptions forest_options(const Options& options, std::size_t controls) {
  const ScoreOptions& score = options.score;
  if (options.scorer == Scorer::knn) {
    constexpr std::size_t samples_worth = 8;
    return {1, std::min(samples_worth * score.sample, largest_sample), Measure::neighbours,
            controls};
  }
  if (options.method == Method::paper)
    return {score.trees.value_or(30), score.sample, Measure::classic, controls};
  return {score.trees.value_or(100), score.sample,
          options.uses(Step::insertion) ? Measure::insertion : Measure::classic, controls};
}

bool sharpens(const Options& options) {
  return options.method == Method::refined && options.scorer == Scorer::forest &&
         !options.score.trees && options.uses(Step::sharpen);
}

ScoredRows score_outliers(const Engine& engine, const Options& options, const OrdinaryModel& model,
                          const RowSample& sample, bool screens) {
  const ForestOptions forest = forest_options(options, model.controls());
  PlacedRows queries = model.place({{sample.outliers}, {sample.ordinary, 0, model.controls()}});
  std::vector<FeaturePair> pairs =
      screens ? screen_pairs(engine, forest, model, queries) : all_pairs(model.features());
  auto cells = score_pairs(engine, forest, model.training(), queries.scaled, pairs);
  ScoredRows scored{std::move(cells),
                    {std::move(queries.percentiles), sample.outliers.rows(), std::move(pairs)}};
  if (sharpens(options)) sharpen(engine, forest, model, queries.scaled, scored);
  return scored;
}

}  // namespace lpexplain
