#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// Brings a column near 0 and 1 in double, so that a float keeps what tells its values apart.
/// Forests do not change under such a map. NaN stays NaN.
struct ColumnScale {
  std::size_t column = 0;
  double half_centre = 0;  // In halves, differences of values up to 1e308 stay finite.
  double half_spread = 1;

  float operator()(double value) const {
    constexpr double far = 1e18;  // Widths stay finite in float.
    return static_cast<float>(std::clamp((value / 2 - half_centre) / half_spread, -far, far));
  }
};

/// Rows `first` up to `last` of a matrix.
struct RowRange {
  const Matrix<double>& matrix;
  std::size_t first = 0;
  std::size_t last = matrix.rows();
};

/// Rows of several matrices with the same columns, one after another.
using RowStack = std::initializer_list<RowRange>;

/// The scales of `columns`, from the first rows that show their spread. Give rows in random order.
std::vector<ColumnScale> fit_scales(std::span<const std::size_t> columns, RowStack rows);

/// The same for the values of one column: `first`, and if those are too few, `then`.
ColumnScale fit_scale(std::span<const double> first, std::span<const double> then);

/// Scales x rows.
Matrix<float> scaled_columns(std::span<const ColumnScale> scales, RowStack stack);

}  // namespace lpexplain
