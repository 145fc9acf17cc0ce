#pragma once

#include <string>
#include <vector>

namespace lpexplain {

/// The first line of a CSV file: `names`, then `features`. Scripts rely on `names`, so a feature
/// with one of them gets "_input" after it.
std::string csv_header(std::vector<std::string> names, const std::vector<std::string>& features);

}  // namespace lpexplain
