#pragma once

#include "report/axis.hpp"
#include "report/view.hpp"

namespace lpexplain {

/// Where the rule of `cause`, if any, lies in a view. One of a single column has `x` for `y` too.
Picture::Region trace_rule(const Cause& cause, const PictureView& view, const TableInfo& table,
                           const Axis& x, const Axis& y);

}  // namespace lpexplain
