#include "tasks/explain/proposals.hpp"

#include <algorithm>
#include <cmath>

#include "stages/cluster/cluster.hpp"
#include "stages/embed/embed.hpp"
#include "stages/match/match.hpp"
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

}  // namespace

Proposals propose_groups(const Engine& engine, const Options& options, const Scores& scores) {
  Indices scored = count_to(scores.outliers());
  std::erase_if(scored, [&](std::int32_t outlier) { return scores.best()[outlier] == unscored; });
  if (options.method == Method::lookout || !options.uses(Step::cluster))
    return {{spread(Indices(scored.size()), scored, scores.outliers())}};

  const Indices matched = outliers_to_match(options.match, std::move(scored), engine.seed);
  const Embedding embedding = options.uses(Step::embed)
                                  ? embed_pairs(engine, options.embed, scores, matched)
                                  : unrelated_pairs(engine, scores, matched);
  const Similarity similarity =
      match_outliers(engine, options.match, pick_rows(scores.top_pairs(), matched), embedding.pairs,
                     embedding.vectors);
  Proposals proposals;
  if (options.keep_arrays) {
    proposals = {.vectors = vectors_of_all_pairs(engine, embedding, scores.pairs()),
                 .similarity = engine.download(similarity.matrix),
                 .matched = matched};
  }

  const SpectralOptions spectral = spectral_options(options, matched.size(), similarity.distinct);
  const std::vector<Alignment> alignments =
      spectral.most > 1 ? cluster_outliers(engine, spectral, similarity.matrix).alignments
                        : std::vector<Alignment>{{Indices(matched.size())}};
  for (const Alignment& each : alignments)
    proposals.groupings.push_back(spread(each.labels, matched, scores.outliers()));
  proposals.cheapest =
      std::ranges::min_element(alignments, {}, &Alignment::cost) - alignments.begin();
  return proposals;
}

}  // namespace lpexplain
