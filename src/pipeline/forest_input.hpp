#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lpexplain/options.hpp"
#include "score/score.hpp"
#include "support/column_scale.hpp"
#include "table/digest.hpp"

namespace lpexplain {

/// What stage 1 takes, made from a digest.
struct ForestInput {
  ForestOptions options;
  std::vector<ColumnScale> scales;
  Matrix<float> training;    ///< Features x the rows that the trees grow on.
  Matrix<float> queries;     ///< Features x the outliers, then the controls.
  std::size_t controls = 0;  ///< The digest's first ordinary rows, which no tree sees.
};

ForestOptions forest_options(const Options& options);

ForestInput make_forest_input(const Options& options, const Digest& digest,
                              std::span<const std::size_t> columns);

}  // namespace lpexplain
