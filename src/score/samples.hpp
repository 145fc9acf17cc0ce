#pragma once

// Which rows each tree grows on.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lpexplain/explanation.hpp"
#include "lpexplain/matrix.hpp"
#include "support/lists.hpp"
#include "view.hpp"

namespace lpexplain {

/// Pairs that are complete on the same rows, so that tree t of each can grow on the same sample.
/// Without missing values, all pairs are one family.
struct Family {
  Indices pairs;
  std::vector<std::size_t> features;  ///< Those in its pairs, ascending.
};

std::vector<Family> pair_families(const Matrix<float>& training, std::span<const FeaturePair> pairs,
                                  const Indices& chosen);

/// The training rows from `first` on that have both values of `pair`.
Indices complete_rows(const Matrix<float>& training, FeaturePair pair, std::size_t first);

/// Draws a family's samples from `complete` into `samples`, (features x trees) x sample size.
/// Returns how many rows each tree got.
std::size_t draw_samples(const Matrix<float>& training, const Indices& complete,
                         const Family& family, std::uint64_t seed, View<float> samples);

}  // namespace lpexplain
