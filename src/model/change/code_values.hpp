#pragma once

#include <span>
#include <vector>

namespace lpexplain {

/// The distinct `values`, ascending, if they look like codes, as HTTP's statuses do: a few whole
/// numbers that repeat, and that lie too unevenly to be counts or rounded readings. Else none.
/// It decides only how a finding is told, as "status is 503" and not "status is high".
std::vector<double> code_values(std::span<const double> values);

}  // namespace lpexplain
