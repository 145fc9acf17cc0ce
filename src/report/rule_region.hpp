#pragma once

#include "report/layout.hpp"

namespace lpexplain {

/// Where the rule of `cause`, if any, lies in a scatter plot or along one column's distributions.
Picture::Region trace_rule(const Cause& cause, const View& view, const TableInfo& table,
                           Layout& layout);

}  // namespace lpexplain
