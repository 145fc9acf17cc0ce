#pragma once

#include <cstddef>

#include "lpexplain/matrix.hpp"
#include "support/engine.hpp"

namespace lpexplain {

struct ForestOptions {
  std::size_t trees = 100;
  std::size_t sample = 256;
  /// Give a query the depth it would have had among the tree's rows. False: the classic depth.
  bool insertion = true;
};

/// Stage 1. Grows a forest for each pair of features on `training`, and scores `queries` in it.
///
/// Both are features x rows, scaled, with NaN for a missing value. A pair's trees grow on the rows
/// that have both its values. The result is queries x pairs, and `unscored` where a query lacks a
/// value or the pair has almost no rows. A query's scores do not depend on the other queries.
DeviceMatrix<float> score_pairs(const Engine& engine, const ForestOptions& options,
                                const Matrix<float>& training, const Matrix<float>& queries);

}  // namespace lpexplain
