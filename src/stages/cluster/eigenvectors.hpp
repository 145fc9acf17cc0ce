#pragma once

#include <cstddef>
#include <vector>

#include "base/progress.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

struct Eigenvectors {
  std::vector<float> values;  ///< Descending.
  Matrix<float> vectors;      ///< One a row.
};

/// The `count` largest eigenvalues of a normalised affinity, which it may overwrite. `first_vector`
/// is an eigenvector of its largest eigenvalue, 1.
///
/// Separate groups repeat that eigenvalue, and a method that follows one vector loses the copies.
/// So small matrices are solved whole, and large ones by a block method.
Eigenvectors top_eigenvectors(const Engine& engine, View<float> matrix,
                              const std::vector<float>& first_vector, std::size_t count,
                              const Progress& progress);

}  // namespace lpexplain
