#include "pipeline/forest_input.hpp"

#include "judge/judge.hpp"
#include "support/lists.hpp"

namespace lpexplain {

ForestOptions forest_options(const Options& options) {
  const bool classic = options.method == Method::paper;
  return {options.score.trees.value_or(classic ? 30 : 100), options.score.sample, !classic};
}

ForestInput make_forest_input(const Options& options, const Digest& digest,
                              std::span<const std::size_t> columns) {
  ForestInput input;
  input.options = forest_options(options);
  input.controls = control_count(digest.ordinary.rows());
  input.scales = fit_scales(columns, {{digest.ordinary}, {digest.outliers}});
  input.queries =
      scaled_columns(input.scales, {{digest.outliers}, {digest.ordinary, 0, input.controls}});
  // The classic forest samples all rows. Insertion keeps outliers out, so that none masks another.
  const Matrix<double> sampled = input.options.insertion
                                     ? Matrix<double>()
                                     : pick_rows(digest.outliers, digest.sampled_outliers);
  input.training = scaled_columns(input.scales, {{digest.ordinary, input.controls}, {sampled}});
  return input;
}

}  // namespace lpexplain
