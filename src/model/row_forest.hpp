#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "jobs.hpp"
#include "model/ordinary_model.hpp"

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

/// Such a forest over all of the model's features, with what it takes to score new rows.
DetectorForest fit_row_forest(const OrdinaryModel& model, std::size_t trees, std::size_t sample,
                              std::uint64_t seed);

}  // namespace lpexplain
