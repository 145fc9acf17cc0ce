#include "score/score.hpp"

#include <algorithm>

#include "score/samples.hpp"
#include "support/isolation.hpp"
#include "support/progress.hpp"
#include "support/random.hpp"
#include "support/scores.hpp"

namespace lpexplain {
namespace {

/// With fewer complete rows than this, every query would look odd to a pair.
constexpr std::size_t least_complete_rows = 8;
/// Families are drawn and scored in batches of about this many sampled cells.
constexpr std::size_t batch_cells = std::size_t{1} << 24;

/// The bits that choose each cut. All pairs share them, so pairs differ by their data and not by
/// luck.
Matrix<std::uint32_t> draw_cuts(std::uint64_t seed, std::size_t trees, std::size_t sample) {
  Matrix<std::uint32_t> draws(trees, std::size_t{1} << depth_limit(sample));
  for (std::size_t tree = 0; tree < trees; ++tree) {
    RandomStream random(seed, Purpose::tree_cuts, tree);
    for (std::uint32_t& bits : draws.row(tree)) bits = random.bits();
  }
  return draws;
}

/// An inserted query is one more row in its leaf, and has already counted the leaf's own step.
std::vector<float> leaf_depths(const ForestOptions& options) {
  std::vector<float> depths(options.sample + 1);
  for (std::size_t size = 1; size <= options.sample; ++size) {
    depths[size] =
        static_cast<float>(options.insertion ? average_depth(size + 1) - 1 : average_depth(size));
  }
  return depths;
}

/// Some families' samples, and a task for each of their pairs.
struct ForestBatch {
  Matrix<float> samples;
  std::vector<PairTask> tasks;
};

ForestBatch prepare_batch(const Engine& engine, const ForestOptions& options,
                          const Matrix<float>& training, const std::vector<FeaturePair>& pairs,
                          std::span<const Family> families) {
  std::vector<std::size_t> first_rows{0};
  for (const Family& family : families) {
    first_rows.push_back(first_rows.back() + family.features.size() * options.trees);
  }
  ForestBatch batch{Matrix<float>(first_rows.back(), options.sample), {}};
  std::vector<std::size_t> sizes(families.size());
  parallel_for(families.size(), [&](std::size_t k) {
    const auto rows =
        view_of(batch.samples).slice_rows(first_rows[k], first_rows[k + 1] - first_rows[k]);
    sizes[k] = draw_samples(training, families[k], pairs[families[k].pairs[0]], engine.seed, rows);
  });

  for (std::size_t k = 0; k < families.size(); ++k) {
    const auto sample_of = [&](std::size_t feature) {
      const auto& features = families[k].features;
      const auto position = std::ranges::lower_bound(features, feature) - features.begin();
      return static_cast<std::int32_t>(first_rows[k] + position * options.trees);
    };
    const bool usable = sizes[k] >= std::min(least_complete_rows, options.sample);
    const std::size_t size = usable ? sizes[k] : 1;
    const std::size_t with_query = options.insertion ? size + 1 : size;
    for (const std::int32_t pair : families[k].pairs) {
      batch.tasks.push_back({
          .pair = pair,
          .x_query = static_cast<std::int32_t>(pairs[pair].first),
          .y_query = static_cast<std::int32_t>(pairs[pair].second),
          .x_sample = sample_of(pairs[pair].first),
          .y_sample = sample_of(pairs[pair].second),
          .sample_size = static_cast<std::int32_t>(size),
          .depth_limit = depth_limit(size),
          .first_depth = options.insertion ? static_cast<float>(options.trees) : 0,
          .exponent = usable && with_query > 1 ? score_exponent(options.trees, with_query) : 0,
      });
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
  const auto descents = static_cast<double>(options.trees * (queries + 5 * options.sample));
  return std::max(4 * thread_count(),
                  static_cast<std::size_t>(engine.slice_of_work(6e7) / descents));
}

}  // namespace

DeviceMatrix<float> score_pairs(const Engine& engine, const ForestOptions& asked,
                                const Matrix<float>& training, const Matrix<float>& queries) {
  const Progress progress(engine.context, "score");
  ForestOptions options = asked;
  options.sample = std::min(asked.sample, training.columns());
  const std::vector<FeaturePair> pairs = all_pairs(training.rows());
  const std::vector<Family> families = pair_families(training, pairs);

  const auto draws = engine.upload(draw_cuts(engine.seed, options.trees, options.sample));
  const auto depths = engine.upload(leaf_depths(options));
  const auto query_values = engine.upload(queries);
  auto scores = engine.matrix(queries.columns(), pairs.size());

  const std::size_t slice = tasks_per_slice(engine, options, queries.columns());
  std::size_t done = 0;
  for (std::span<const Family> rest = families; !rest.empty();) {
    const std::span<const Family> chosen = next_batch(rest, options);
    rest = rest.subspan(chosen.size());
    const ForestBatch batch = prepare_batch(engine, options, training, pairs, chosen);
    const auto samples = engine.upload(batch.samples);
    const auto tasks = engine.upload(batch.tasks);
    for (std::size_t first = 0; first < batch.tasks.size(); first += slice) {
      const std::size_t count = std::min(slice, batch.tasks.size() - first);
      engine.backend.score_pairs({.tasks = tasks.data + first,
                                  .task_count = count,
                                  .samples = samples,
                                  .draws = draws,
                                  .leaf_depths = depths.data,
                                  .queries = query_values,
                                  .insertion = options.insertion,
                                  .scores = scores});
      engine.backend.wait();
      done += count;
      progress.reach(static_cast<double>(done) / static_cast<double>(pairs.size()));
    }
  }
  progress.finish();
  return scores;
}

}  // namespace lpexplain
