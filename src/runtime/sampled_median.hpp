#pragma once

#include <algorithm>

#include "base/lists.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// The median of a symmetric matrix off its diagonal, from up to 96 evenly spaced rows and columns.
inline float sampled_median(const Engine& engine, View<const float> matrix) {
  Indices rows(std::min<std::size_t>(matrix.rows, 96));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    rows[k] = static_cast<std::int32_t>(k * matrix.rows / rows.size());
  }
  const Matrix<float> sample = engine.download(engine.gather(matrix, rows, rows));
  std::vector<float> cells;
  for (std::size_t row = 1; row < sample.rows(); ++row) {
    cells.insert(cells.end(), sample.row(row).begin(), sample.row(row).begin() + row);
  }
  return cells.empty() ? sample(0, 0) : median_of<float>(cells);
}

}  // namespace lpexplain
