#pragma once

#include <string>

#include "lpexplain/cause.hpp"
#include "report/axis.hpp"
#include "report/label_space.hpp"

namespace lpexplain {

struct RuleDrawing {
  std::string shade;  ///< Where rows match. It goes under the points.
  std::string lines;  ///< The thresholds.
};

/// As much of `rule` as a plot of `pair` can show. Both parts may be empty.
RuleDrawing draw_rule(const Rule& rule, ColumnPair pair, const Axis& x, const Axis& y,
                      LabelSpace& labels);

}  // namespace lpexplain
