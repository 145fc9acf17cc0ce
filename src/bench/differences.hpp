#pragma once

#include <map>
#include <string>

#include "lpexplain/bench.hpp"
#include "lpexplain/explanation.hpp"

namespace lpexplain {

/// By stage. Both explain the same outliers, with Options::keep_arrays.
std::map<std::string, Difference> stage_differences(const Explanation& cpu, const Explanation& gpu);

}  // namespace lpexplain
