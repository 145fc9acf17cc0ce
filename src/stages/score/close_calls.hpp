#pragma once

#include <algorithm>
#include <vector>

#include "model/scores.hpp"

namespace lpexplain {

/// Trees for the pairs that are close. They cut the noise of 100 trees to a third.
inline constexpr std::size_t close_call_trees = 800;
inline constexpr std::size_t most_close_pairs = 24;

/// The pairs that many outliers cannot tell from their best, within the noise of the scores. Which
/// of them wins decides the groups, so they are worth more trees. Ascending.
inline Indices close_pairs(const Scores& scores) {
  constexpr float noise = 0.03F;
  constexpr double least_share = 0.08;
  const Matrix<float>& top = scores.top_scores();
  std::vector<double> calls(scores.pairs());
  for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier) {
    const auto tied = std::ranges::count_if(top.row(outlier), [&](float score) {
      return score != unscored && top(outlier, 0) - score < noise;
    });
    for (std::ptrdiff_t rank = 0; tied > 1 && rank < tied; ++rank)
      ++calls[scores.top_pairs()(outlier, rank)];
  }
  Indices close = count_to(scores.pairs());
  std::erase_if(close, [&](std::int32_t pair) {
    return calls[pair] < least_share * static_cast<double>(scores.outliers());
  });
  std::ranges::stable_sort(close, std::greater(), [&](std::int32_t pair) { return calls[pair]; });
  close.resize(std::min(close.size(), most_close_pairs));
  return sorted_distinct(std::move(close));
}

}  // namespace lpexplain
