#pragma once

#include <map>
#include <string>
#include <vector>

#include "lpexplain/assign.hpp"
#include "lpexplain/bench.hpp"
#include "lpexplain/detect.hpp"
#include "lpexplain/explanation.hpp"

namespace lpexplain {

/// By stage. Both explain the same outliers, with Options::keep_arrays.
std::map<std::string, Difference> stage_differences(const Explanation& cpu, const Explanation& gpu);

/// Both are of the same rows.
Difference difference_between(const Detection& cpu, const Detection& gpu);
Difference difference_between(const std::vector<Assignment>& cpu,
                              const std::vector<Assignment>& gpu);

}  // namespace lpexplain
