#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "jobs.hpp"
#include "lpexplain/matrix.hpp"
#include "model/column_scale.hpp"

namespace lpexplain {

struct DetectorForest {
  std::vector<ColumnScale> scales;
  std::vector<Split> splits;
  float exponent = 0;
};

/// Grows classic isolation trees of `sample` rows on `training` (features x rows, NaN for missing),
/// and returns all their splits. A hundred small trees are too little work for a kernel.
std::vector<Split> grow_row_forest(const Matrix<float>& training, std::size_t trees,
                                   std::size_t sample, std::uint64_t seed);

}  // namespace lpexplain
