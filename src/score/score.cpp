#include "score/score.hpp"

#include <algorithm>

#include "score/cuts.hpp"
#include "score/samples.hpp"
#include "support/isolation.hpp"
#include "support/progress.hpp"
#include "support/scores.hpp"

namespace lpexplain {
namespace {

using Measure = ForestOptions::Measure;

/// With fewer complete rows than this, every query would look odd to a pair.
constexpr std::size_t least_complete_rows = 8;
/// Of the columns' ranges: the distance to the neighbours that scores 0.5.
constexpr double even_distance = 0.1;
/// Families are drawn and scored in batches of about this many sampled cells.
constexpr std::size_t batch_cells = std::size_t{1} << 24;

/// An inserted query is one more row in its leaf, and has already counted the leaf's own step.
std::vector<float> leaf_depths(const ForestOptions& options) {
  std::vector<float> depths(options.sample + 1);
  for (std::size_t size = 1; size <= options.sample; ++size) {
    depths[size] = static_cast<float>(
        options.measure == Measure::insertion ? average_depth(size + 1) - 1 : average_depth(size));
  }
  return depths;
}

/// The parts of a task that follow from the size of its sample.
PairTask sized_task(const ForestOptions& options, std::size_t size) {
  const bool inserted = options.measure == Measure::insertion;
  const std::size_t least = std::max<std::size_t>(std::min(least_complete_rows, options.sample),
                                                  options.measure == Measure::classic ? 2 : 1);
  if (size < least) return {.sample_size = 1};
  // Neighbours lie further apart in a sample that missing values have thinned.
  const double density = std::sqrt(static_cast<double>(size) / static_cast<double>(options.sample));
  return {.sample_size = static_cast<std::int32_t>(size),
          .depth_limit = depth_limit(size),
          .first_depth = inserted ? static_cast<float>(options.trees) : 0,
          .scale = options.measure == Measure::neighbours
                       ? static_cast<float>(density / even_distance)
                       : score_exponent(options.trees, size + (inserted ? 1 : 0))};
}

/// Some families' samples, and a task for each of their pairs.
struct ForestBatch {
  DeviceMatrix<float> samples;
  std::vector<PairTask> tasks;
};

ForestBatch prepare_batch(const Engine& engine, const ForestOptions& options,
                          const Matrix<float>& training, std::span<const FeaturePair> pairs,
                          std::span<const Family> families) {
  std::vector<std::size_t> first_rows{0};
  for (const Family& family : families) {
    first_rows.push_back(first_rows.back() + family.features.size() * options.trees);
  }
  ForestBatch batch;
  std::vector<std::size_t> sizes(families.size());
  batch.samples = engine.filled(first_rows.back(), options.sample, [&](View<float> samples) {
    parallel_for(families.size(), [&](std::size_t k) {
      const Indices complete =
          complete_rows(training, pairs[families[k].pairs[0]], options.held_out);
      sizes[k] = draw_samples(training, complete, families[k], engine.seed,
                              samples.slice_rows(first_rows[k], first_rows[k + 1] - first_rows[k]));
    });
  });

  for (std::size_t k = 0; k < families.size(); ++k) {
    const auto sample_of = [&](std::size_t feature) {
      const auto& features = families[k].features;
      const auto position = std::ranges::lower_bound(features, feature) - features.begin();
      return static_cast<std::int32_t>(first_rows[k] + position * options.trees);
    };
    PairTask task = sized_task(options, sizes[k]);
    for (const std::int32_t pair : families[k].pairs) {
      task.pair = pair;
      task.x_query = static_cast<std::int32_t>(pairs[pair].first);
      task.y_query = static_cast<std::int32_t>(pairs[pair].second);
      task.x_sample = sample_of(pairs[pair].first);
      task.y_sample = sample_of(pairs[pair].second);
      batch.tasks.push_back(task);
    }
  }
  return batch;
}

/// The families from the front of `families` that make one batch.
std::span<const Family> next_batch(std::span<const Family> families, const ForestOptions& options) {
  std::size_t count = 0;
  for (std::size_t cells = 0; count < families.size() && cells < batch_cells; ++count) {
    cells += families[count].features.size() * options.trees * options.sample;
  }
  return families.first(count);
}

std::size_t tasks_per_slice(const Engine& engine, const ForestOptions& options,
                            std::size_t queries) {
  // Growing costs about as much as scoring five queries for each row of the sample.
  const auto descents = static_cast<double>(options.measure == Measure::neighbours
                                                ? queries * (1 + options.sample / 12)
                                                : options.trees * (queries + 5 * options.sample));
  return std::max(4 * thread_count(),
                  static_cast<std::size_t>(engine.slice_of_work(6e7) / descents));
}

}  // namespace

void score_chosen_pairs(const Engine& engine, const ForestOptions& options,
                        const Matrix<float>& training, const Matrix<float>& queries,
                        const ScoreTarget& target, const Progress& progress) {
  ForestOptions fitted = options;
  fitted.sample = std::min(options.sample, training.columns() - options.held_out);
  const std::vector<Family> families = pair_families(training, target.pairs, target.chosen);

  const auto draws = engine.upload(draw_cuts(engine.seed, fitted.trees, fitted.sample));
  const auto depths = engine.upload(leaf_depths(fitted));
  const auto query_values = engine.upload(queries);
  PairForests job{.draws = draws,
                  .leaf_depths = depths.data,
                  .queries = query_values.first_columns(target.scores.rows),
                  .insertion = fitted.measure == Measure::insertion,
                  .scores = target.scores};

  const std::size_t slice = tasks_per_slice(engine, fitted, target.scores.rows);
  std::size_t done = 0;
  for (std::span<const Family> rest = families; !rest.empty();) {
    const std::span<const Family> next = next_batch(rest, fitted);
    rest = rest.subspan(next.size());
    const ForestBatch batch = prepare_batch(engine, fitted, training, target.pairs, next);
    const auto tasks = engine.upload(batch.tasks);
    job.samples = batch.samples;
    for (std::size_t first = 0; first < batch.tasks.size(); first += slice) {
      job.tasks = tasks.data + first;
      job.task_count = std::min(slice, batch.tasks.size() - first);
      if (fitted.measure == Measure::neighbours) {
        engine.backend.score_neighbours(job);
      } else {
        engine.backend.score_pairs(job);
      }
      engine.backend.wait();
      done += job.task_count;
      progress.reach(static_cast<double>(done) / static_cast<double>(target.chosen.size()));
    }
  }
}

DeviceMatrix<float> score_pairs(const Engine& engine, const ForestOptions& options,
                                const Matrix<float>& training, const Matrix<float>& queries) {
  return score_pairs(engine, options, training, queries, all_pairs(training.rows()));
}

DeviceMatrix<float> score_pairs(const Engine& engine, const ForestOptions& options,
                                const Matrix<float>& training, const Matrix<float>& queries,
                                std::span<const FeaturePair> pairs) {
  const Progress progress(engine.context, "score");
  auto scores = engine.matrix(queries.columns(), pairs.size());
  score_chosen_pairs(engine, options, training, queries, {scores, pairs, count_to(pairs.size())},
                     progress);
  progress.finish();
  return scores;
}

}  // namespace lpexplain
