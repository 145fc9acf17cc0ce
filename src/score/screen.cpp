#include "score/screen.hpp"

#include <algorithm>

#include "support/scores.hpp"

namespace lpexplain {
namespace {

/// The scores of one tile of pairs are held at a time.
constexpr std::size_t tile_cells = std::size_t{1} << 25;
/// Scores above it count towards a pair's merit. Most ordinary rows stay below.
constexpr float notable_score = 0.55F;

/// Each query's best pairs so far.
class Favourites {
 public:
  explicit Favourites(std::size_t queries) : best_(queries) {}

  void consider(const Scores& tile, std::span<const FeaturePair> pairs) {
    for (std::size_t query = 0; query < best_.size(); ++query) {
      auto& best = best_[query];
      for (std::size_t rank = 0; rank < tile.top_pairs().columns(); ++rank) {
        best.emplace_back(tile.top_scores()(query, rank), pairs[tile.top_pairs()(query, rank)]);
      }
      std::ranges::sort(best, std::greater());
      best.resize(std::min(best.size(), pairs_kept_for_a_row));
    }
  }

  void add_to(std::vector<FeaturePair>& kept) const {
    for (const auto& best : best_) {
      for (const auto& [score, pair] : best) kept.push_back(pair);
    }
  }

 private:
  std::vector<std::vector<std::pair<float, FeaturePair>>> best_;
};

/// A group that only one pair shows may be no row's best, among so many. But that pair's merit
/// stands out from what its two features have with any partner.
void add_best_partners(const Matrix<float>& merits, std::vector<FeaturePair>& kept) {
  const std::size_t features = merits.rows();
  std::vector<float> usual(features);
  for (std::size_t k = 0; k < features; ++k) usual[k] = median_of(merits.row(k));
  for (std::size_t feature = 0; feature < features; ++feature) {
    std::vector<std::size_t> partners = count_to<std::size_t>(features);
    std::erase(partners, feature);
    const std::size_t count = std::min(pairs_kept_for_a_feature, partners.size());
    std::ranges::partial_sort(
        partners, partners.begin() + count, std::greater(), [&](std::size_t partner) {
          return std::pair(merits(feature, partner) - usual[partner], partner);
        });
    for (const std::size_t partner : std::span(partners).first(count)) {
      kept.push_back({std::min(feature, partner), std::max(feature, partner)});
    }
  }
}

}  // namespace

std::vector<FeaturePair> screen_pairs(const Engine& engine, const ForestOptions& options,
                                      const Matrix<float>& training, const Matrix<float>& queries,
                                      std::size_t outliers) {
  const Progress progress(engine.context, "screen");
  const Context silent{.should_stop = engine.context.should_stop};
  const std::vector<FeaturePair> pairs = all_pairs(training.rows());
  const std::size_t rows = queries.columns(), tile_pairs = tile_cells / rows;
  const ForestOptions few{screening_trees, std::min(options.sample, ForestOptions().sample),
                          ForestOptions::Measure::insertion, options.held_out};
  Grouping of_outliers{Indices(rows, no_group), 1};
  std::fill_n(of_outliers.labels.begin(), outliers, 0);

  Favourites favourites(rows);
  Matrix<float> merits(training.rows(), training.rows());
  const auto tile_scores = engine.matrix(rows, std::min(tile_pairs, pairs.size()));
  for (std::size_t first = 0; first < pairs.size(); first += tile_pairs) {
    progress.reach(static_cast<double>(first) / static_cast<double>(pairs.size()));
    const auto tile = std::span(pairs).subspan(first, std::min(tile_pairs, pairs.size() - first));
    const ScoreTarget target{tile_scores.first_columns(tile.size()), tile, count_to(tile.size())};
    score_chosen_pairs(engine, few, training, queries, target, {silent, ""});

    const Scores scores(engine, target.scores, pairs_kept_for_a_row, Rescale{0, 1});
    favourites.consider(scores, tile);
    const Matrix<float> gains = scores.gains(of_outliers, std::vector<float>(rows, notable_score));
    for (std::size_t k = 0; k < tile.size(); ++k) {
      merits(tile[k].first, tile[k].second) = merits(tile[k].second, tile[k].first) = gains(0, k);
    }
  }

  std::vector<FeaturePair> kept;
  favourites.add_to(kept);
  add_best_partners(merits, kept);
  progress.finish();
  return sorted_distinct(std::move(kept));
}

}  // namespace lpexplain
