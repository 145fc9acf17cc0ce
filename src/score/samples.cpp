#include "score/samples.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/isolation.hpp"
#include "support/threads.hpp"

namespace lpexplain {

std::vector<Family> pair_families(const Matrix<float>& training, std::span<const FeaturePair> pairs,
                                  const Indices& chosen) {
  Matrix<std::uint8_t> gaps(training.rows(), training.columns());
  std::ranges::transform(training.cells(), gaps.cells().begin(),
                         [](float value) { return std::isnan(value); });
  const Indices patterns = row_kinds(gaps).kinds;

  std::map<std::pair<std::int32_t, std::int32_t>, Family> by_patterns;
  for (const std::int32_t index : chosen) {
    const auto [first, second] = pairs[index];
    Family& family = by_patterns[std::minmax(patterns[first], patterns[second])];
    family.pairs.push_back(index);
    family.features.insert(family.features.end(), {first, second});
  }
  std::vector<Family> families;
  families.reserve(by_patterns.size());
  for (auto& [key, family] : by_patterns) {
    families.push_back({std::move(family.pairs), sorted_distinct(std::move(family.features))});
  }
  return families;
}

Indices complete_rows(const Matrix<float>& training, FeaturePair pair, std::size_t first) {
  Indices complete;
  complete.reserve(training.columns());
  for (std::size_t row = first; row < training.columns(); ++row) {
    if (!std::isnan(training(pair.first, row) + training(pair.second, row))) {
      complete.push_back(static_cast<std::int32_t>(row));
    }
  }
  return complete;
}

std::size_t draw_samples(const Matrix<float>& training, const Indices& complete,
                         const Family& family, std::uint64_t seed, View<float> samples) {
  const std::size_t trees = samples.rows / family.features.size();
  const std::size_t size = std::min(samples.columns, complete.size());
  const Matrix<std::int32_t> rows = deal_rows(complete, trees, size, seed);
  parallel_for(family.features.size(), [&](std::size_t k) {
    const std::span<const float> column = training.row(family.features[k]);
    for (std::size_t tree = 0; tree < trees; ++tree) {
      float* const to = samples.row(k * trees + tree);
      for (std::size_t slot = 0; slot < size; ++slot) to[slot] = column[rows(tree, slot)];
      if (size == 0) to[0] = 0;  // A pair with no rows still grows a tree of one.
    }
  });
  return size;
}

}  // namespace lpexplain
