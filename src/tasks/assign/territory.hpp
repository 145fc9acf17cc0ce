#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "lpexplain/assign.hpp"
#include "model/ordinary_model.hpp"

namespace lpexplain {

/// Where a group lies in one of its plots. A score says that a row is odd in a pair, but not on
/// which side, and it barely tells a row in a hole of the ordinary shape from one on its rim.
///
/// A point's remoteness is the share of ordinary rows that are as near to it as its few nearest
/// members. It is 0 among a group that stands apart and anywhere beyond it, and large on the other
/// side of the ordinary rows.
class Territory {
 public:
  Territory(const KnownPlot& plot, const ForestInput& input);

  /// `scaled` is features x rows.
  [[nodiscard]] double remoteness(const Matrix<float>& scaled, std::size_t row) const;

  /// Up to this, members are so much denser than ordinary rows that lying there is odd in itself.
  [[nodiscard]] double heart() const { return heart_; }
  /// Up to this, a point is no more remote than most of the members. At least `heart`.
  [[nodiscard]] double border() const { return border_; }

 private:
  struct Points {
    std::vector<float> x, y;
  };

  void add(Points& points, float x, float y) const;
  [[nodiscard]] double plotted_remoteness(float x, float y, std::size_t passed_over) const;

  FeaturePair features_;
  std::array<float, 2> inverse_widths_{};
  Points members_;
  Points ordinary_;
  std::size_t neighbours_ = 0;
  double heart_ = 0;
  double border_ = 0;
};

}  // namespace lpexplain
