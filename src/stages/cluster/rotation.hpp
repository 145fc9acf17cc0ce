#pragma once

#include <cstddef>
#include <vector>

#include "base/lists.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// The outliers as points of c eigenvectors, turned to lie along the axes.
struct Alignment {
  Indices labels;  ///< Each outlier's nearest axis.
  /// J, as a mean over the outliers of sum_j Z_ij^2 / max_j Z_ij^2. It is 1 if all lie on axes.
  double cost = 1;
};

/// The best rotation of the first c of `eigenvectors` (one a row), for each c from `fewest` up. The
/// search ends when a turn promises to lower the cost by less than `least_promise` of it.
std::vector<Alignment> align_to_axes(const Engine& engine, const Matrix<float>& eigenvectors,
                                     std::size_t fewest, double least_promise);

}  // namespace lpexplain
