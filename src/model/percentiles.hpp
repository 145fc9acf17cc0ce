#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/feature_pair.hpp"
#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// Where a row lies in a plot, from 0 to 1 along each side.
struct Place {
  float x = NAN;
  float y = NAN;

  [[nodiscard]] bool is_drawn() const { return !std::isnan(x + y); }
};

/// Where each value stands among the ordinary rows, from 0 (below all) to 1 (above all).
struct Percentiles {
  Matrix<float> shares;  ///< Features x the outliers, then the controls. NaN is missing.
  std::size_t outliers = 0;
  std::vector<FeaturePair> pairs;  ///< The features of each column of the scores.

  [[nodiscard]] std::size_t controls() const { return shares.columns() - outliers; }

  [[nodiscard]] Place place(std::int32_t pair, std::size_t row) const {
    return {shares(pairs[pair].first, row), shares(pairs[pair].second, row)};
  }

  /// Whether a pair's columns rank the controls almost alike, and `members` no less so. Its plot is
  /// then one curve, and says nothing that one of the columns does not.
  [[nodiscard]] bool is_one_curve(std::int32_t pair, const Indices& members) const;
};

}  // namespace lpexplain
