#include "pipeline/job_size.hpp"

#include <algorithm>

#include "judge/judge.hpp"
#include "match/match.hpp"
#include "pipeline/forest_input.hpp"
#include "pipeline/limits.hpp"
#include "score/close_calls.hpp"
#include "score/screen.hpp"
#include "table/digest.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_unscreened_features = 500;
constexpr double most_unscreened_scores = 2e9;

/// The counts that costs grow with.
struct Counts {
  double features, pairs, digest_rows, queries, matched, trees, sample;
  double close_pairs = 0;  ///< At most.
  double screening_descents = 0;
  bool neighbours;

  explicit Counts(const JobSize& size) {
    const ForestOptions forest = forest_options(size.options);
    const std::size_t ordinary = std::min(size.rows - size.outliers, digest_sample);
    const std::size_t most_matched =
        size.options.match.exact ? size.outliers : most_matched_outliers;
    const bool matches = size.options.method != Method::lookout;
    features = static_cast<double>(size.features);
    pairs = features * (features - 1) / 2;
    digest_rows = static_cast<double>(size.outliers + ordinary);
    queries = static_cast<double>(size.outliers + control_count(ordinary));
    const double screened_rows =
        std::min(queries, static_cast<double>(most_matched_outliers + control_count(ordinary)));
    const double kept = pairs_kept_for_a_row * screened_rows + pairs_kept_for_a_feature * features;
    if (size.may_screen && kept < pairs &&
        (size.features > most_unscreened_features || pairs * queries > most_unscreened_scores)) {
      screening_descents = pairs * screening_trees * (screened_rows + 4 * 256);
      pairs = kept;
    }
    matched = matches ? static_cast<double>(std::min(size.outliers, most_matched)) : 0;
    trees = static_cast<double>(forest.trees);
    if (sharpens(size.options)) close_pairs = std::min<double>(pairs, most_close_pairs);
    neighbours = forest.measure == ForestOptions::Measure::neighbours;
    sample = std::min(static_cast<double>(forest.sample), digest_rows);
  }
};

constexpr std::string_view fewer_columns_or_outliers = "choose fewer columns or fewer outliers";

}  // namespace

bool JobSize::screens() const { return Counts(*this).screening_descents > 0; }

void JobSize::require_readable() const {
  if (features > most_features) {
    throw InputError(
        fmt::format("the table has {} numeric columns, and the limit is {}: choose fewer", features,
                    most_features));
  }
  if (outliers > most_outliers) {
    throw InputError(fmt::format("{} rows are outliers, and the limit is {}: choose fewer",
                                 outliers, most_outliers));
  }
  const Counts counts(*this);
  require_memory(2 * sizeof(double) * counts.digest_rows * counts.features,
                 fmt::format("reading {} outliers and a sample in {} columns", outliers, features),
                 fewer_columns_or_outliers);
}

void JobSize::require_host_memory(bool on_host) const {
  const Counts counts(*this);
  const double copies = (options.keep_arrays ? 1 : 0) + (on_host ? 1 : 0);
  const double digest = (sizeof(double) + sizeof(float)) * counts.digest_rows * counts.features;
  const double samples = sizeof(float) * counts.trees * counts.sample * 2 * (counts.features + 1);
  const double scores = sizeof(float) * counts.queries * counts.pairs * copies;
  const double similarity =
      sizeof(float) * counts.matched * counts.matched * (copies + (on_host ? 0.5 : 0));
  std::string_view remedy = fewer_columns_or_outliers;
  if (options.match.exact) remedy = "leave out the option exact";
  if (samples > std::max(scores, similarity)) remedy = "choose fewer trees or a smaller sample";
  require_memory(digest + samples + scores + similarity,
                 fmt::format("explaining {} outliers in {} columns", outliers, features), remedy);
}

double JobSize::core_seconds() const {
  const Counts counts(*this);
  const double trees = counts.pairs * counts.trees + counts.close_pairs * close_call_trees;
  const double scoring = counts.neighbours ? 2e-10 * counts.pairs * counts.sample * counts.queries
                                           : trees * (8e-9 * counts.sample + 2e-9 * counts.queries);
  return 2e-9 * counts.screening_descents + scoring + 2e-8 * counts.matched * counts.matched;
}

}  // namespace lpexplain
