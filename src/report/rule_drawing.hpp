#pragma once

#include <string>

#include "lpexplain/explanation.hpp"
#include "report/axis.hpp"

namespace lpexplain {

struct RuleDrawing {
  std::string shade;  ///< Where rows match. It goes under the points.
  std::string lines;  ///< The thresholds and their labels.
};

/// As much of `rule` as a plot of `pair` can show. Both parts may be empty.
RuleDrawing draw_rule(const Rule& rule, FeaturePair pair, const Axis& x, const Axis& y);

}  // namespace lpexplain
