#pragma once

#include <cstddef>
#include <vector>

namespace lpexplain {

/// Positions in the model, ascending. There are at most `widest_block`.
using FeatureSet = std::vector<std::size_t>;

/// Plots show all that there is to see in fewer columns.
inline constexpr std::size_t narrowest_block = 3;

/// The share of its variance that a column is taken to hold as noise of its own, so that an exact
/// law between columns leaves something to divide by.
inline constexpr float own_noise = 0.01F;

/// Scaled values count up to here, so that a few wild rows do not decide what is usual.
inline constexpr float tame_value = 2;

struct ProposedBlock {
  FeatureSet features;  ///< Empty: there is none.
  /// Twice the log likelihood that the dependence gains, less what the search gains by chance.
  float worth = 0;
};

}  // namespace lpexplain
