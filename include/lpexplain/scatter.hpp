#pragma once

// The report's plots as data, for other ways to draw them.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "lpexplain/report.hpp"

namespace lpexplain {

/// One side of a plot, and each point's value along it. Values include jitter; NaN is missing.
struct ScatterAxis {
  std::string feature;
  bool jittered = false;
  bool linear = true;
  /// From values to positions, which run from 0 to 1, and back.
  std::function<double(double)> position, value_at;
  std::vector<double> ticks;
  std::vector<std::string> tick_labels;
  std::vector<double> ordinary;  ///< The sample, and then the sparse edge.
  std::vector<double> outliers;  ///< For each of Explanation::outliers.
};

struct Scatter {
  std::size_t group = 0;  ///< A position in Explanation::groups.
  ScatterAxis x, y;
  /// 1 where the group's rule holds, on a grid of even positions from 0 to 1: y x x.
  Matrix<std::uint8_t> rule;
};

/// The plots of each group in turn, best first.
std::vector<Scatter> to_scatters(const Explanation& explanation, const SparseEdge& edge = {});

}  // namespace lpexplain
