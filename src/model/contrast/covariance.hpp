#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "model/contrast/contrast_table.hpp"

namespace lpexplain {

/// The share of a column's variance that another must explain.
inline constexpr double least_trend = 0.25;

/// Sums of squares and products about the means, over some ordinary rows that have both values.
struct Covariance {
  double xx = 0, xy = 0, yy = 0;
  double mean_x = 0, mean_y = 0;

  Covariance(const ContrastTable& table, ColumnPair pair, std::size_t most_rows) {
    const auto ordinary = [&](ColumnNumber column) {
      return table.views().numbers[column].subspan(table.outliers(),
                                                   std::min(table.ordinary(), most_rows));
    };
    const std::span<const double> x = ordinary(pair.first), y = ordinary(pair.second);
    double rows = 0, sum_x = 0, sum_y = 0, origin_x = 0, origin_y = 0;
    for (std::size_t row = 0; row < x.size(); ++row) {
      if (std::isnan(x[row] + y[row])) continue;
      if (rows++ == 0) std::tie(origin_x, origin_y) = std::pair(x[row], y[row]);
      const double across = x[row] - origin_x, up = y[row] - origin_y;
      sum_x += across;
      sum_y += up;
      xx += across * across;
      xy += across * up;
      yy += up * up;
    }
    mean_x = origin_x + sum_x / rows;
    mean_y = origin_y + sum_y / rows;
    xx -= sum_x * sum_x / rows;
    xy -= sum_x * sum_y / rows;
    yy -= sum_y * sum_y / rows;
  }

  /// The share of y's variance that a line on x explains. NaN if either is constant.
  [[nodiscard]] double explained() const { return (xy / xx) * (xy / yy); }
  [[nodiscard]] bool is_trend() const { return explained() > least_trend; }
};

}  // namespace lpexplain
