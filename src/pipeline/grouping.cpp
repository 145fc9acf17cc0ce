#include "pipeline/grouping.hpp"

#include <algorithm>
#include <cmath>

#include "cluster/cluster.hpp"
#include "embed/embed.hpp"
#include "match/match.hpp"
#include "pipeline/arrays.hpp"
#include "refine/refine.hpp"

namespace lpexplain {
namespace {

SpectralOptions spectral_options(const Options& options, std::size_t outliers,
                                 std::size_t distinct) {
  const bool published = options.method == Method::paper;
  // With a group for each outlier, the rotation's cost is always the lowest there can be.
  const std::size_t tried =
      published ? std::min(options.groups.most, outliers / 2) : options.groups.most;
  const std::size_t most = std::min(options.groups.count.value_or(tried), distinct);
  return {options.groups.count ? most : 2, most, !published};
}

/// Labels for the `matched` outliers as a grouping of all.
Grouping spread(const Indices& labels, const Indices& matched, std::size_t outliers) {
  Indices all(outliers, no_group);
  for (std::size_t k = 0; k < matched.size(); ++k) all[matched[k]] = labels[k];
  return Grouping::compact(std::move(all));
}

}  // namespace

Grouping find_groups(const Engine& engine, const Options& options, const Scores& scores,
                     StageArrays* arrays) {
  const std::size_t outliers = scores.outliers();
  Indices matched = count_to(outliers);
  std::erase_if(matched, [&](std::int32_t outlier) { return scores.best()[outlier] == unscored; });
  if (options.method == Method::lookout) return spread(Indices(matched.size()), matched, outliers);
  matched = outliers_to_match(options.match, std::move(matched), engine.seed);

  const Embedding embedding = embed_pairs(engine, options.embed, scores, matched);
  Similarity similarity =
      match_outliers(engine, options.match, pick_rows(scores.top_pairs(), matched), embedding.pairs,
                     embedding.vectors);
  if (arrays != nullptr) {
    arrays->vectors = vectors_of_all_pairs(engine, embedding, scores.pairs());
    arrays->similarity = engine.download(similarity.matrix);
    arrays->matched = matched;
  }

  std::vector<Alignment> alignments{{Indices(matched.size())}};
  if (const auto spectral = spectral_options(options, matched.size(), similarity.distinct);
      spectral.most > 1) {
    alignments = cluster_outliers(engine, spectral, similarity.matrix).alignments;
  }
  similarity.matrix = {};

  if (options.method == Method::paper) {
    const Alignment& best = *std::ranges::min_element(alignments, {}, &Alignment::cost);
    return place_ungrouped(scores, spread(best.labels, matched, outliers));
  }
  std::vector<Grouping> candidates;
  candidates.reserve(alignments.size());
  for (const Alignment& each : alignments)
    candidates.push_back(spread(each.labels, matched, outliers));
  return refine_groups(engine, options.groups, scores, std::move(candidates));
}

}  // namespace lpexplain
