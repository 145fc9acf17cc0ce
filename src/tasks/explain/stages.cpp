#include "lpexplain/stages.hpp"

#include <algorithm>
#include <cmath>

#include "lpexplain/error.hpp"
#include "runtime/limits.hpp"
#include "stages/cluster/cluster.hpp"
#include "stages/embed/embed.hpp"
#include "stages/judge/judge.hpp"
#include "stages/match/match.hpp"
#include "stages/refine/crowds.hpp"
#include "stages/refine/fingerprints.hpp"
#include "stages/refine/refine.hpp"
#include "stages/score/score.hpp"
#include "stages/select/select.hpp"
#include "tasks/devices/devices.hpp"
#include "tasks/explain/arrays.hpp"
#include "tasks/explain/job_size.hpp"

namespace lpexplain::stages {
namespace {

void require(bool condition, const char* message) {
  if (!condition) throw InputError(message);
}

/// Alone, a stage pays for its own transfers, so it takes a GPU only when told to.
void run_alone(const Options& options, const Context& context,
               const std::function<void(const Engine&)>& stage) {
  validate(options);
  run_on_device(context, 0, [&](Backend& backend) { stage({backend, context, options.seed}); });
}

/// In the kernels' form: `unscored` for NaN, and every real score above it.
Matrix<float> with_unscored(Matrix<float> scores) {
  require(!scores.empty(), "the scores are empty");
  for (float& score : scores.cells()) {
    require(!(score < 0 || std::isinf(score)), "a score is negative or infinite");
    score = std::isnan(score) ? unscored : std::max(score, 1e-20F);
  }
  return scores;
}

Matrix<float> with_nan(Matrix<float> scores) {
  std::ranges::replace(scores.cells(), unscored, NAN);
  return scores;
}

bool all_below(std::span<const std::int32_t> indices, std::size_t bound) {
  return std::ranges::all_of(indices, [&](std::int32_t index) {
    return index >= 0 && static_cast<std::size_t>(index) < bound;
  });
}

Grouping checked_groups(const Labels& labels, std::size_t outliers) {
  require(labels.size() == outliers && all_below(labels, outliers), "each outlier needs a group");
  Grouping groups = Grouping::compact(labels);
  require(groups.labels == labels, "each group needs a member");
  return groups;
}

Percentiles checked_percentiles(const PairScores& scores) {
  const std::size_t features = scores.percentiles.rows(), outliers = scores.unscaled.rows();
  require(pair_count(features) == scores.unscaled.columns() &&
              scores.percentiles.columns() == outliers + scores.controls.rows() &&
              std::ranges::none_of(scores.percentiles.cells(),
                                   [](float share) { return share < 0 || share > 1; }),
          "the percentiles do not fit the scores");
  return {scores.percentiles, outliers, all_pairs(features)};
}

}  // namespace

PairScores score(const Table& table, const Outliers& outliers, const Options& options,
                 const Context& context) {
  const std::vector<RowNumber> rows = checked_rows(outliers, table.info().rows);
  const std::size_t features = table.info().features.size();
  require(!rows.empty() && features >= 2, "scores need an outlier and 2 columns");
  const JobSize size{options, table.info().rows, features, rows.size(), false};
  PairScores result;
  run_alone(options, context, [&](const Engine& engine) {
    size.require_readable();
    size.require_memory_on(engine.backend);
    const RowSample sample = sample_rows(table, rows, options.seed, context);
    const OrdinaryModel model(sample, count_to<ColumnNumber>(features), ordinary_options(options));
    const ScoredRows scored = score_outliers(engine, options, model, sample);
    const Scores scores(engine, scored.of_outliers(), options.score.top_pairs);
    result = {with_nan(engine.download(scores.matrix())), scaled_scores(engine, scores),
              scores.top_pairs(), with_nan(engine.download(scored.of_controls())),
              scored.percentiles.shares};
  });
  return result;
}

Matrix<float> embed(const Matrix<float>& scaled, const Options& options, const Context& context) {
  Matrix<float> vectors;
  run_alone(options, context, [&](const Engine& engine) {
    const auto matrix = engine.upload(with_unscored(scaled));
    const Scores scores(engine, matrix, options.score.top_pairs, as_they_are);
    const Embedding embedding = embed_pairs(engine, options.embed, scores, count_to(scaled.rows()));
    vectors = vectors_of_all_pairs(engine, embedding, scores.pairs());
  });
  return vectors;
}

Matrix<float> match(const Matrix<std::int32_t>& top_pairs, const Matrix<float>& vectors,
                    const Options& options, const Context& context) {
  require(!top_pairs.empty() && top_pairs.columns() <= longest_matching,
          "each outlier needs 1 to 32 top pairs");
  require(!vectors.empty() && all_below(top_pairs.cells(), vectors.rows()),
          "each top pair needs a row in the vectors");
  Indices embedded = count_to(vectors.rows());
  std::erase_if(embedded, [&](std::int32_t pair) { return std::isnan(vectors(pair, 0)); });
  require(!embedded.empty() && embedded.size() <= most_embedded_pairs,
          "1 to 2,000 pairs may have a vector");
  Matrix<float> similarity;
  run_alone(options, context, [&](const Engine& engine) {
    const auto known = engine.upload(pick_rows(vectors, embedded));
    similarity =
        engine.download(match_outliers(engine, options.match, top_pairs, embedded, known).matrix);
  });
  return similarity;
}

Clustering cluster(const Matrix<float>& similarity, const Options& options,
                   const Context& context) {
  const std::size_t outliers = similarity.rows();
  require(outliers >= 2 && outliers == similarity.columns(),
          "the similarity must be square, with 2 rows or more");
  require(std::ranges::all_of(similarity.cells(),
                              [](float s) { return std::isfinite(s) && !std::signbit(s); }),
          "a similarity is negative or not finite");
  Clustering result;
  run_alone(options, context, [&](const Engine& engine) {
    const std::size_t most = std::min(options.groups.count.value_or(options.groups.most), outliers);
    const SpectralOptions spectral{options.groups.count ? most : 2, most,
                                   options.method != Method::paper};
    SpectralCandidates found = cluster_outliers(engine, spectral, engine.upload(similarity));
    result = {std::move(found.eigenvalues), {}};
    for (Alignment& each : found.alignments) {
      result.candidates.push_back({Grouping::compact(std::move(each.labels)).labels, each.cost});
    }
  });
  return result;
}

Labels refine(const PairScores& scores, const std::vector<Candidate>& candidates,
              const Options& options, const Context& context) {
  const Percentiles percentiles = checked_percentiles(scores);
  std::vector<Grouping> groupings;
  groupings.reserve(candidates.size());
  for (const Candidate& each : candidates)
    groupings.push_back(checked_groups(each.labels, percentiles.outliers));
  Labels labels;
  run_alone(options, context, [&](const Engine& engine) {
    const auto matrix = engine.upload(with_unscored(scores.unscaled));
    const Scores ranked(engine, matrix, 1);
    require(std::ranges::max(ranked.best()) != unscored, "every score is missing");
    const Controls controls(scores.controls.empty() ? scores.controls
                                                    : with_unscored(scores.controls));
    const auto columns = count_to<ColumnNumber>(percentiles.shares.rows());
    const Symptoms symptoms = symptoms_by_percentile(percentiles, columns);
    const std::vector<Combination> crowds =
        crowds_in_plots({ranked, controls, percentiles, row_kinds(scores.unscaled).first_rows},
                        groupings, symptoms, columns, {});
    labels =
        refine_groups(engine, options.groups,
                      make_fingerprints(symptoms, columns, crowds, options.uses(Step::regroup)),
                      groupings)
            .labels;
  });
  return labels;
}

Plots select(const Matrix<float>& scaled, const Labels& labels, const Options& options,
             const Context& context) {
  Plots result;
  run_alone(options, context, [&](const Engine& engine) {
    const auto matrix = engine.upload(with_unscored(scaled));
    const Grouping groups = checked_groups(labels, scaled.rows());
    require(options.select.theta.empty() || options.select.theta.size() == groups.count,
            "theta needs one weight for each group");
    ChosenPlots chosen = select_plots(engine, options.select, plot_order(options),
                                      Scores(engine, matrix, 1, as_they_are), groups);
    result = {transpose(chosen.weights), chosen.objective, std::move(chosen.plots)};
  });
  return result;
}

Verdicts judge(const PairScores& scores, const Labels& labels, const Plots& plots,
               const Context& context) {
  const Matrix<float> unscaled = with_unscored(scores.unscaled);
  const Percentiles percentiles = checked_percentiles(scores);
  const Grouping groups = checked_groups(labels, unscaled.rows());
  require(scores.controls.rows() > 0 && scores.controls.columns() == unscaled.columns(),
          "verdicts need controls, scored in the same pairs");
  require(plots.pairs.size() == groups.count &&
              std::ranges::all_of(plots.pairs,
                                  [&](const Indices& own) {
                                    return !own.empty() && all_below(own, unscaled.columns());
                                  }),
          "each group needs a plot");
  Verdicts result;
  run_alone({}, context, [&](const Engine& engine) {
    const auto matrix = engine.upload(unscaled);
    const Scores ranked(engine, matrix, 1);
    const Controls controls(with_unscored(scores.controls));
    const PairEvidence input{ranked, controls, percentiles, row_kinds(unscaled).first_rows};
    for (const auto& verdict : judge_groups(input, groups, plots.pairs).of_outliers) {
      result.rarity.push_back(verdict ? verdict->rarity : NAN);
      result.clear.push_back(verdict && verdict->clear);
    }
  });
  return result;
}

}  // namespace lpexplain::stages
