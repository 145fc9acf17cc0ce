#include "tasks/explain/grouping.hpp"

#include <algorithm>
#include <cmath>

#include "base/progress.hpp"
#include "stages/cluster/cluster.hpp"
#include "stages/embed/embed.hpp"
#include "stages/match/match.hpp"
#include "stages/refine/refine.hpp"
#include "stages/refine/regroup.hpp"
#include "tasks/explain/arrays.hpp"

namespace lpexplain {
namespace {

SpectralOptions spectral_options(const Options& options, std::size_t outliers,
                                 std::size_t distinct) {
  const bool published = options.method == Method::paper;
  // With a group for each outlier, the rotation's cost is always the lowest there can be.
  const std::size_t tried =
      published ? std::min(options.groups.most, outliers / 2) : options.groups.most;
  const std::size_t most = std::min(options.groups.count.value_or(tried), distinct);
  return {options.groups.count ? most : 2, most, !published,
          published || !options.uses(Step::refine)};
}

/// Labels for the `matched` outliers as a grouping of all.
Grouping spread(const Indices& labels, const Indices& matched, std::size_t outliers) {
  Indices all(outliers, no_group);
  for (std::size_t k = 0; k < matched.size(); ++k) all[matched[k]] = labels[k];
  return Grouping::compact(std::move(all));
}

/// Vectors so far apart that no pair is like another.
Embedding unrelated_pairs(const Engine& engine, const Scores& scores, const Indices& matched) {
  Indices pairs = pairs_to_embed(pick_rows(scores.top_pairs(), matched), scores.pairs());
  Matrix<float> vectors(pairs.size(), pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) vectors(k, k) = 1e3F;
  return {std::move(pairs), engine.upload(vectors)};
}

/// Stages 2 to 4, on the `matched` outliers.
std::vector<Alignment> spectral_candidates(const Engine& engine, const Options& options,
                                           const Scores& scores, const Indices& matched,
                                           StageArrays* arrays) {
  const Embedding embedding = options.uses(Step::embed)
                                  ? embed_pairs(engine, options.embed, scores, matched)
                                  : unrelated_pairs(engine, scores, matched);
  const Similarity similarity =
      match_outliers(engine, options.match, pick_rows(scores.top_pairs(), matched), embedding.pairs,
                     embedding.vectors);
  if (arrays != nullptr) {
    arrays->vectors = vectors_of_all_pairs(engine, embedding, scores.pairs());
    arrays->similarity = engine.download(similarity.matrix);
    arrays->matched = matched;
  }
  const SpectralOptions spectral = spectral_options(options, matched.size(), similarity.distinct);
  if (spectral.most <= 1) return {{Indices(matched.size())}};
  return cluster_outliers(engine, spectral, similarity.matrix).alignments;
}

}  // namespace

Grouping refine_candidates(const Engine& engine, const Options& options, const Scores& scores,
                           const Percentiles& percentiles, std::vector<Grouping> candidates) {
  const Progress progress(engine.context, "refine");
  Grouping groups = refine_groups(engine, options.groups, scores, std::move(candidates));
  // Without controls, too few rows say where ordinary ones lie.
  if (options.uses(Step::stories) && percentiles.shares.columns() > percentiles.outliers) {
    Grouping told = options.groups.count
                        ? move_to_company(scores, percentiles, groups)
                        : separate_stories(scores, percentiles, groups, options.groups.most);
    if (!options.groups.count || told.count == groups.count) groups = std::move(told);
  }
  progress.finish();
  return groups;
}

Grouping find_groups(const Engine& engine, const Options& options, const Scores& scores,
                     const Percentiles& percentiles, StageArrays* arrays) {
  const std::size_t outliers = scores.outliers();
  Indices matched = count_to(outliers);
  std::erase_if(matched, [&](std::int32_t outlier) { return scores.best()[outlier] == unscored; });
  if (options.method == Method::lookout) return spread(Indices(matched.size()), matched, outliers);
  if (!options.uses(Step::cluster)) {
    const std::size_t most = options.groups.count.value_or(options.groups.most);
    return refine_candidates(engine, options, scores, percentiles, greedy_candidates(scores, most));
  }

  matched = outliers_to_match(options.match, std::move(matched), engine.seed);
  const std::vector<Alignment> alignments =
      spectral_candidates(engine, options, scores, matched, arrays);
  if (options.method == Method::paper || !options.uses(Step::refine)) {
    const Alignment& best = *std::ranges::min_element(alignments, {}, &Alignment::cost);
    return place_ungrouped(scores, spread(best.labels, matched, outliers));
  }
  std::vector<Grouping> candidates;
  candidates.reserve(alignments.size());
  for (const Alignment& each : alignments)
    candidates.push_back(spread(each.labels, matched, outliers));
  return refine_candidates(engine, options, scores, percentiles, std::move(candidates));
}

}  // namespace lpexplain
