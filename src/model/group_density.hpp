#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/explanation.hpp"
#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// Where each value stands among the ordinary rows, from 0 (below all) to 1 (above all).
struct Percentiles {
  Matrix<float> shares;  ///< Features x the outliers, then the controls. NaN is missing.
  std::size_t outliers = 0;
  std::vector<FeaturePair> pairs;  ///< The features of each column of the scores.

  /// Whether a pair's columns rank the controls almost alike, and `members` no less so. Its plot is
  /// then one curve, and says nothing that one of the columns does not.
  [[nodiscard]] bool is_one_curve(std::int32_t pair, const Indices& members) const;
};

/// Where some outliers lie in one plot, and where the controls do.
///
/// A score says how odd a row is, and a chance extreme can outscore a row that is off the trend.
/// But rows with one cause lie together, where no ordinary row does, and chance extremes do not.
class GroupDensity {
 public:
  GroupDensity(const Percentiles& percentiles, FeaturePair pair, const Indices& members);

  /// What its place adds to a row's unscaled score: the most among many members and no controls,
  /// and nothing if it lacks a value. Neither a member nor a control counts itself.
  [[nodiscard]] float bonus(std::size_t row, bool is_member) const;

 private:
  static constexpr int cells = 16;

  /// Rows, smoothed over the cells near them.
  struct Density {
    std::array<std::array<float, cells>, cells> near{};
    float rows = 0;

    void add(int x, int y);
    [[nodiscard]] float share(int x, int y, bool without_self) const;
  };

  [[nodiscard]] bool is_drawn(std::size_t row) const;
  [[nodiscard]] int cell(std::size_t feature, std::size_t row) const;

  const Percentiles& percentiles_;
  FeaturePair pair_;
  Density members_, controls_;
};

}  // namespace lpexplain
