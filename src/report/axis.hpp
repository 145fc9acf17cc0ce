#pragma once

#include <span>
#include <string>
#include <vector>

namespace lpexplain {

struct Tick {
  double position = 0;
  std::string label;
};

/// Where a column's values lie along a plot's side, from 0 to 1. It is linear, unless far values
/// would squeeze the ordinary ones together: then it is logarithmic away from their median.
class Axis {
 public:
  /// Covers `ordinary`, which is in random order, and `others`. Either may hold NaN.
  Axis(std::span<const double> ordinary, std::span<const double> others);

  /// NaN for NaN.
  [[nodiscard]] double position(double value) const { return (warp(value) - start_) * per_unit_; }
  [[nodiscard]] double value_at(double position) const;

  [[nodiscard]] bool is_linear() const { return linear_; }
  /// How far to scatter points each way, as the column has few distinct values. Else 0.
  [[nodiscard]] double jitter() const { return jitter_; }
  /// Those distinct values, ascending. Empty without jitter.
  [[nodiscard]] std::span<const double> levels() const { return levels_; }
  [[nodiscard]] std::vector<Tick> ticks() const;

 private:
  [[nodiscard]] double warp(double value) const;
  void fit(double low, double high, double padding);
  void add_round_ticks(double from, double to, double gap, std::vector<double>& values) const;
  [[nodiscard]] std::vector<double> even_ticks(double gap) const;

  bool linear_ = true;
  double centre_ = 0;
  double half_width_ = 1;
  double start_ = 0;
  double per_unit_ = 1;
  double jitter_ = 0;
  std::vector<double> levels_;
};

}  // namespace lpexplain
