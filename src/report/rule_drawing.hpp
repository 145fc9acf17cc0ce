#pragma once

#include <string>

#include "lpexplain/scatter.hpp"
#include "report/label_space.hpp"

namespace lpexplain {

struct RuleDrawing {
  std::string shade;  ///< Where rows match. It goes under the points.
  std::string lines;  ///< The limits.
};

/// Both parts may be empty.
RuleDrawing draw_rule(const Picture::Region& region, LabelSpace& labels);

}  // namespace lpexplain
