#pragma once

#include <algorithm>
#include <cstddef>

#include "lpexplain/options.hpp"
#include "model/ordinary_model.hpp"
#include "model/pair_scorer.hpp"
#include "model/percentiles.hpp"

namespace lpexplain {

/// Trees for the pairs that are close. They halve the noise of 100 trees.
inline constexpr std::size_t close_call_trees = 400;
/// So many of `pairs` may get them. That costs about as much as the first trees at most.
inline std::size_t most_close_pairs(std::size_t pairs) {
  return std::clamp<std::size_t>(pairs / 4, 2, 6);
}

/// The model and the forests that a method takes.
OrdinaryOptions ordinary_options(const Options& options);
ForestOptions forest_options(const Options& options, std::size_t controls);

/// Whether the pairs that are close get more trees.
bool sharpens(const Options& options);

struct ScoredRows {
  DeviceMatrix<float> cells;  ///< The outliers, then the controls, x `percentiles.pairs`.
  Percentiles percentiles;

  [[nodiscard]] View<float> of_outliers() const {
    return cells.slice_rows(0, percentiles.outliers);
  }
  [[nodiscard]] View<float> of_controls() const {
    return cells.slice_rows(percentiles.outliers, percentiles.controls());
  }
};

/// Stage 1, for the sample that `model` was made of. If it `screens`, only in the pairs that a few
/// trees find worth it.
ScoredRows score_outliers(const Engine& engine, const Options& options, const OrdinaryModel& model,
                          const RowSample& sample, bool screens = false);

}  // namespace lpexplain
