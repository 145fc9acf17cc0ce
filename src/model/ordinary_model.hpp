#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/row_sample.hpp"
#include "lpexplain/options.hpp"
#include "model/column_scale.hpp"
#include "model/column_warp.hpp"
#include "model/group_density.hpp"
#include "model/pair_scorer.hpp"

namespace lpexplain {

/// What stage 1 takes, made from a sample.
struct ForestInput {
  ForestOptions options;  ///< Its held-out rows are the controls.
  std::vector<ColumnScale> scales;
  std::vector<ColumnWarp> warps;
  Matrix<float> training;   ///< Features x the sample's ordinary rows, then any sampled outliers.
  Matrix<float> queries;    ///< Features x the outliers, then the controls.
  Percentiles percentiles;  ///< Of the queries. Its pairs are for the caller to choose.

  [[nodiscard]] std::size_t controls() const { return options.held_out; }

  /// Other values, as the forests take them.
  [[nodiscard]] float scaled(std::size_t feature, double value) const {
    return warps[feature](scales[feature](value));
  }
  /// Features x rows.
  [[nodiscard]] Matrix<float> scaled(RowStack rows) const;
};

ForestOptions forest_options(const Options& options);

ForestInput make_forest_input(const Options& options, const RowSample& sample,
                              std::span<const std::size_t> columns);

/// Whether the pairs that are close get more trees.
bool sharpens(const Options& options);

/// The pairs that a few trees find worth scoring, for a sample of the outliers if they are very
/// many.
std::vector<FeaturePair> screened_pairs(const Engine& engine, const ForestInput& input);

/// Stage 1 in full: the outliers, then the controls, x `input.percentiles.pairs`.
DeviceMatrix<float> score_outliers(const Engine& engine, const Options& options,
                                   const ForestInput& input);

}  // namespace lpexplain
