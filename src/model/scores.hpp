#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/feature_pair.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// The pairs of some features, in the order (0,1), (0,2), ... (1,2), ...
std::vector<FeaturePair> all_pairs(std::size_t features);
/// Those of them that join two blocks of features, each given by its first.
std::vector<FeaturePair> pairs_between(std::size_t first_block, std::size_t second_block,
                                       std::size_t block_size, std::size_t features);

inline std::size_t pair_count(std::size_t features) { return features * (features - 1) / 2; }

/// The scale that changes no score.
inline constexpr Rescale as_they_are{0, 1};

/// The group of an outlier that no plot can draw.
inline constexpr std::int32_t no_group = -1;

struct Grouping {
  Indices labels;  ///< For each outlier: its group, or `no_group`.
  std::size_t count = 0;

  /// Numbers the groups that have members from 0, in the order of their old numbers.
  static Grouping compact(Indices labels);
  /// The same groups, where `order` has the old number of each.
  [[nodiscard]] Grouping in_order(const Indices& order) const;

  [[nodiscard]] std::vector<std::size_t> sizes() const;
  [[nodiscard]] std::vector<Indices> members() const;
};

/// X, the outliers' scores in every pair, and the questions that the later stages ask of it.
///
/// The matrix stays on the back end, unscaled, so that it compares exactly with the ordinary rows'.
class Scores {
 public:
  /// Scales the scores as a whole to [0, 1], and ranks each outlier's `top_pairs` best pairs.
  Scores(const Engine& engine, View<const float> matrix, std::size_t top_pairs);
  /// With a given scale.
  Scores(const Engine& engine, View<const float> matrix, std::size_t top_pairs, Rescale scale);

  [[nodiscard]] std::size_t outliers() const { return matrix_.rows; }
  [[nodiscard]] std::size_t pairs() const { return matrix_.columns; }
  [[nodiscard]] View<const float> matrix() const { return matrix_; }

  [[nodiscard]] float scaled(float score) const {
    return std::max((score - scale_.low) * scale_.factor, 0.0F);
  }
  [[nodiscard]] float unscaled(float share) const { return scale_.low + share / scale_.factor; }

  /// SQ: outliers x ranks.
  [[nodiscard]] const Matrix<std::int32_t>& top_pairs() const { return top_pairs_; }
  /// Their scores, unscaled.
  [[nodiscard]] const Matrix<float>& top_scores() const { return top_scores_; }
  /// Each outlier's best score, unscaled.
  [[nodiscard]] const std::vector<float>& best() const { return best_; }

  /// Outliers x `chosen`, unscaled.
  [[nodiscard]] Matrix<float> in_pairs(const Indices& chosen) const;
  /// Some of X, scaled, on the back end. An empty list takes all.
  [[nodiscard]] DeviceMatrix<float> scaled_part(const Indices& rows, const Indices& chosen) const;

  /// Groups x pairs: by how much, scaled, the members' scores exceed their unscaled `levels`.
  [[nodiscard]] Matrix<float> gains(const Grouping& groups, std::vector<float> levels) const;
  /// Groups x pairs: the sum of the members' scaled scores.
  [[nodiscard]] Matrix<float> totals(const Grouping& groups) const;
  /// Groups x pairs: how many members' scores reach their unscaled `levels`.
  [[nodiscard]] Matrix<float> counts(const Grouping& groups,
                                     const std::vector<float>& levels) const;
  /// For each group, the pair that shows it best.
  [[nodiscard]] Indices own_pairs(const Grouping& groups) const;

 private:
  [[nodiscard]] Matrix<float> sums(const Grouping& groups, const std::vector<float>& operands,
                                   GroupSums::Term term) const;

  const Engine& engine_;
  View<const float> matrix_;
  Rescale scale_;
  Matrix<std::int32_t> top_pairs_;
  Matrix<float> top_scores_;
  std::vector<float> best_;
};

/// Puts each outlier that is in `no_group` in the group whose own pair shows it best, if any can.
Grouping place_ungrouped(const Scores& scores, Grouping groups);

}  // namespace lpexplain
