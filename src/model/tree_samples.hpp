#pragma once

// Which rows each tree grows on.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/feature_pair.hpp"
#include "lpexplain/matrix.hpp"
#include "model/isolation.hpp"
#include "view.hpp"

namespace lpexplain {

/// Pairs that are complete on the same rows, so that tree t of each can grow on the same sample.
struct Family {
  Indices pairs;
  std::vector<std::size_t> features;  ///< Those in its pairs, ascending.
};

/// The rows that trees may grow on. A pair's samples are the same whichever family it is in.
class TrainingRows {
 public:
  /// `values` is features x rows, and must outlive this. No sample takes its first `held_out` rows.
  TrainingRows(const Matrix<float>& values, std::size_t held_out, Dealer dealer);

  [[nodiscard]] std::size_t features() const { return values_.rows(); }

  /// The `chosen` of `pairs`, in families of at most `most_features`, which is 2 or more. Without
  /// missing values or that limit, they are one.
  [[nodiscard]] std::vector<Family> families(std::span<const FeaturePair> pairs,
                                             const Indices& chosen,
                                             std::size_t most_features) const;

  /// Draws the samples of a family that `member` is in, (features x trees) x sample size. Returns
  /// how many rows each tree got.
  [[nodiscard]] std::size_t draw_samples(const Family& family, FeaturePair member,
                                         View<float> samples) const;

 private:
  [[nodiscard]] Indices complete_rows(FeaturePair pair) const;

  const Matrix<float>& values_;
  std::size_t held_out_;
  Dealer dealer_;
  std::vector<Indices> gaps_;  ///< For each feature, the rows that lack it.
  Indices gap_patterns_;       ///< For each feature, a number shared by those with the same gaps.
};

}  // namespace lpexplain
