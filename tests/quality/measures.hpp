#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "lpexplain/explanation.hpp"

namespace lpexplain::test {

/// Each figure is a mean over this many.
inline constexpr std::uint64_t seeds = 5;

using Labels = std::vector<std::size_t>;

inline Labels groups_of(const Explanation& answer) {
  Labels groups;
  for (const Outlier& outlier : answer.outliers) groups.push_back(outlier.group);
  return groups;
}

inline double pairs_together(const Labels& first, const Labels& second) {
  std::map<std::pair<std::size_t, std::size_t>, double> seen;
  double pairs = 0;
  for (std::size_t k = 0; k < first.size(); ++k) pairs += seen[{first[k], second[k]}]++;
  return pairs;
}

inline double adjusted_rand_index(const Labels& truth, const Labels& found) {
  if (truth == found) return 1;  // Also for one group, where the formula gives 0 / 0.
  const Labels one_group(truth.size());
  const double in_truth = pairs_together(truth, one_group);
  const double in_found = pairs_together(found, one_group);
  const double by_chance = in_truth * in_found / pairs_together(one_group, one_group);
  return (pairs_together(truth, found) - by_chance) / ((in_truth + in_found) / 2 - by_chance);
}

}  // namespace lpexplain::test
