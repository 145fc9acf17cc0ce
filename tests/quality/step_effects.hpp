#pragma once

#include <set>
#include <string>

#include "lpexplain/options.hpp"

namespace lpexplain::test {

/// Explains a small table for each step of the method, on which that step alone has some effect.
/// Gives the names of the steps whose effect was not seen.
std::set<std::string> steps_without_effect(const Options& options);

}  // namespace lpexplain::test
