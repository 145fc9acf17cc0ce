#include "stages/embed/embed.hpp"

#include <algorithm>
#include <cmath>

#include "base/progress.hpp"
#include "runtime/random.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t few_pairs = 256;
constexpr float learning_rate = 0.05F;
constexpr double noise_power = 0.75;

DeviceMatrix<float> pair_graph(const Engine& engine, const Scores& scores, const Indices& outliers,
                               const Indices& pairs) {
  const auto columns = scores.scaled_part(outliers, pairs);
  auto graph = engine.product(transposed(columns), {columns});
  engine.gram_to_closeness(graph);
  return graph;
}

DeviceMatrix<float> co_occurrences(const Engine& engine, const EmbedOptions& options,
                                   View<const float> graph) {
  const auto paths = engine.matrix<std::int32_t>(options.walk_length, options.walks * graph.rows);
  auto counts = engine.matrix(graph.rows, graph.rows);
  engine.backend.walk({.graph = graph,
                       .return_bias = static_cast<float>(1 / options.p),
                       .outward_bias = static_cast<float>(1 / options.q),
                       .seed = engine.seed,
                       .window = static_cast<std::int32_t>(options.window),
                       .paths = paths,
                       .counts = counts});
  return counts;
}

/// Small random centre vectors, and below them context vectors of 0.
Matrix<float> first_vectors(std::uint64_t seed, std::size_t nodes, std::size_t dimensions) {
  Matrix<float> vectors(2 * nodes, dimensions);
  for (std::size_t node = 0; node < nodes; ++node) {
    RandomStream random(seed, Purpose::first_vectors, node);
    for (float& cell : vectors.row(node)) {
      cell = (random.unit() - 0.5F) / static_cast<float>(dimensions);
    }
  }
  return vectors;
}

/// Minimises the skip-gram loss with negative sampling. Over counts, and with the noise in
/// expectation, a step is three matrix products, and no two updates race.
DeviceMatrix<float> fit_skip_gram(const Engine& engine, const EmbedOptions& options,
                                  View<const float> counts, const Progress& progress) {
  const std::size_t nodes = counts.rows;
  std::vector<float> inverse_totals = engine.row_sums(counts), noise(nodes);
  double noise_total = 0;
  for (const float total : inverse_totals) noise_total += std::pow(total, noise_power);
  for (std::size_t node = 0; node < nodes; ++node) {
    const double share = std::pow(inverse_totals[node], noise_power) / noise_total;
    noise[node] = static_cast<float>(static_cast<double>(options.negatives) * share);
    inverse_totals[node] = 1 / inverse_totals[node];
  }
  const auto inverse_total_list = engine.upload(inverse_totals);
  const auto noise_list = engine.upload(noise);

  const auto vectors = engine.upload(first_vectors(engine.seed, nodes, options.dimensions));
  const auto slopes = engine.matrix(2 * nodes, options.dimensions);
  const auto energies = engine.upload(std::vector<float>(2 * nodes, 1e-12F));
  const auto errors = engine.matrix(nodes, nodes);
  const View<const float> centres = vectors.slice_rows(0, nodes);
  const View<const float> contexts = vectors.slice_rows(nodes, nodes);
  Backend& backend = engine.backend;
  for (std::size_t step = 0; step < options.steps; ++step) {
    progress.reach(static_cast<double>(step) / static_cast<double>(options.steps));
    backend.multiply({{centres}, transposed(contexts), errors});
    backend.update_cells(errors, SkipGramError{counts, inverse_total_list.data, noise_list.data});
    backend.multiply({{errors}, {contexts}, slopes.slice_rows(0, nodes)});
    backend.multiply({transposed(errors), {centres}, slopes.slice_rows(nodes, nodes)});
    backend.step_adagrad({vectors, slopes, energies.data, learning_rate});
  }
  return engine.gather(centres, {}, {});
}

}  // namespace

Indices pairs_to_embed(const Matrix<std::int32_t>& top_pairs, std::size_t pair_total) {
  Indices pairs = count_to(pair_total);
  if (pair_total <= few_pairs) return pairs;
  std::vector<std::size_t> uses(pair_total);
  for (const std::int32_t pair : top_pairs.cells()) ++uses[pair];
  std::erase_if(pairs, [&](std::int32_t pair) { return uses[pair] == 0; });
  std::ranges::stable_sort(pairs, std::greater(), [&](std::int32_t pair) { return uses[pair]; });
  pairs.resize(std::min(pairs.size(), most_embedded_pairs));
  return sorted_distinct(std::move(pairs));
}

Embedding embed_pairs(const Engine& engine, const EmbedOptions& options, const Scores& scores,
                      const Indices& outliers) {
  const Progress progress(engine.context, "embed");
  Embedding embedding{pairs_to_embed(pick_rows(scores.top_pairs(), outliers), scores.pairs()), {}};
  const auto counts =
      co_occurrences(engine, options, pair_graph(engine, scores, outliers, embedding.pairs));
  embedding.vectors = fit_skip_gram(engine, options, counts, progress);
  engine.backend.wait();
  progress.finish();
  return embedding;
}

}  // namespace lpexplain
