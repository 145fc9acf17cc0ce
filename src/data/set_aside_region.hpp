#pragma once

// Where in an id or a date the outliers gather, and whether that is more than chance.

#include <span>
#include <string_view>
#include <vector>

#include "data/set_aside_source.hpp"

namespace lpexplain {

/// By so much lead must an account beat a plainer one.
inline constexpr double plainer_margin = 0.1;

/// A few values, or all numbers from one to another.
struct CellRegion {
  std::vector<SetAsideCell> values;  ///< Ascending. Empty for a range.
  double low = NAN, high = NAN;

  [[nodiscard]] bool holds(double number, std::string_view word) const;
};

/// How many rows of each kind there are, and how many of them lie in a region.
struct RegionCounts {
  RowNumber outliers = 0, others = 0;
  RowNumber outliers_within = 0, others_within = 0;

  void add(bool is_outlier, bool within);
  /// The outliers' share less the other rows'.
  [[nodiscard]] double lead() const;
  /// Minus the logarithm of the chance that rows picked at random gather so in some region.
  [[nodiscard]] double surprise() const;
};

struct CountedRegion {
  CellRegion region;
  RegionCounts counts;
};

/// The region with the greatest lead. `is_outlier` has a flag for each of `cells`.
CountedRegion find_region(std::span<const SetAsideCell> cells, const std::vector<bool>& is_outlier);

}  // namespace lpexplain
