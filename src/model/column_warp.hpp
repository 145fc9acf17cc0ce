#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace lpexplain {

/// The distribution of a column among the ordinary rows, from the first 2,048 values.
class ColumnSpread {
 public:
  ColumnSpread() = default;
  /// The values come in random order. NaN is missing.
  explicit ColumnSpread(std::span<const float> values);

  [[nodiscard]] bool empty() const { return sorted_.empty(); }
  [[nodiscard]] float quantile(double share) const;
  /// The share of the column below `value`, counting half of what equals it. NaN for NaN.
  [[nodiscard]] float percentile(float value) const;
  /// The width of the shortest interval that holds half of the distinct values.
  [[nodiscard]] float densest_half() const;

 private:
  std::vector<float> sorted_;
};

/// Centres a column on its median, in units of its range from 1% to 99%, and evens it out if it is
/// skewed.
///
/// A tree cuts uniformly between a node's extremes. On a skewed column it spends its cuts on the
/// tail, and never resolves the bulk, where a row can be off the trend. So a value becomes a mix of
/// its rank, which resolves the bulk, and the asinh of its distance from the median, which keeps
/// far values far. Other columns keep their shape, as the plots show them that way.
class ColumnWarp {
 public:
  /// The identity.
  ColumnWarp() = default;
  ColumnWarp(const ColumnSpread& spread, bool even_out);

  float operator()(float value) const {
    return knots_.empty() ? (value - median_) * inverse_range_ : evened(value);
  }

 private:
  [[nodiscard]] float evened(float value) const;
  [[nodiscard]] float drawn_in(float value) const;

  float median_ = 0, inverse_range_ = 1;
  float bend_ = 0;
  std::vector<float> knots_, heights_;  // Between knots, the map is a straight line.
};

}  // namespace lpexplain
