#pragma once

#include <cstddef>
#include <vector>

#include "runtime/engine.hpp"
#include "stages/cluster/rotation.hpp"

namespace lpexplain {

struct SpectralOptions {
  std::size_t fewest = 2;  ///< Groups in the first candidate.
  std::size_t most = 20;   ///< Groups in the last. At most the number of outliers.
  /// Scale each outlier's distances by its seventh neighbour's. False: similarity is the affinity.
  bool local_scaling = true;
  /// The costs are compared, so they must be near their least. False: the labels are only starts.
  bool exact_costs = true;
};

struct SpectralCandidates {
  std::vector<float> eigenvalues;     ///< The `most` largest, descending.
  std::vector<Alignment> alignments;  ///< For each count from `fewest` to `most`.
};

/// Stage 4. Self-tuning spectral clustering. It overwrites `similarity`.
SpectralCandidates cluster_outliers(const Engine& engine, const SpectralOptions& options,
                                    View<float> similarity);

}  // namespace lpexplain
