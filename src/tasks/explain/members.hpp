#pragma once

#include <cstddef>
#include <vector>

#include "lpexplain/explanation.hpp"

namespace lpexplain {

/// For each group, positions in `explanation.outliers`.
inline std::vector<std::vector<std::size_t>> members_by_group(const Explanation& explanation) {
  std::vector<std::vector<std::size_t>> members(explanation.groups.size());
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    members[explanation.outliers[k].group].push_back(k);
  }
  return members;
}

}  // namespace lpexplain
