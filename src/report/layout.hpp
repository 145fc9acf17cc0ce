#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lpexplain/report.hpp"
#include "report/axis.hpp"
#include "report/canvas.hpp"

namespace lpexplain {

/// One feature as every plot shows it. Positions include jitter; NaN is a missing value.
struct FeatureLayout {
  Axis axis;
  std::vector<float> ordinary;  ///< For each of Explanation::ordinary_values.
  std::vector<float> outliers;  ///< For each outlier.
};

/// Lays out each feature once, when first asked, so that it has one range in all plots.
class Layout {
 public:
  Layout(const Explanation& explanation, const SparseEdge& edge)
      : explanation_(explanation), edge_(edge), features_(explanation.features.size()) {}

  const FeatureLayout& operator[](std::size_t feature);

  std::string draw_axis_of(std::size_t feature, Side side);

 private:
  const Explanation& explanation_;
  const SparseEdge& edge_;
  std::vector<std::optional<FeatureLayout>> features_;
};

/// The plot of one group in one pair.
struct PlotKey {
  std::size_t group = 0;
  FeaturePair pair;
  auto operator<=>(const PlotKey&) const = default;
};

/// Each group's plots, and its first under each other λ.
std::set<PlotKey> plots_to_draw(const Explanation& explanation);

}  // namespace lpexplain
