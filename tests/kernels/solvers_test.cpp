#include <algorithm>

#include "base/lists.hpp"
#include "kernels/conformance.hpp"

namespace lpexplain {
namespace {

TEST_P(Conformance, FindsNearestAxes) {
  for (const std::size_t count : awkward_sizes) {
    Matrix<float> points = random_matrix(5, count + 1, -1);
    for (std::size_t axis = 0; axis < 5; ++axis) points(axis, count) = 0;
    const auto axes = poisoned<std::int32_t>(1, count + 1);
    const auto slopes = poisoned(1, count + 1);
    backend().find_nearest_axes({put(points), axes.data, slopes.data});

    const Matrix<float> by_point = transpose(points);
    const auto nearest = [&](std::size_t k) {
      return std::ranges::max_element(by_point.row(k), {}, [](float x) { return std::abs(x); });
    };
    expect_cells(axes, 0, [&](auto, auto k) {
      return static_cast<double>(nearest(k) - by_point.row(k).begin());
    });
    expect_cells(slopes, 1e-5, [&](auto, auto k) {
      const auto point = by_point.row(k);
      const double square = std::inner_product(point.begin(), point.end(), point.begin(), 0.0);
      return k == count ? 0 : -2 * square / std::pow(*nearest(k), 3);
    });
  }
}

TEST_P(Conformance, FillsLevelsToTheMinimumOfTheProximalCost) {
  constexpr std::size_t pairs = 19, group_count = 3;
  Matrix<float> weights = random_matrix(group_count, pairs, 0, 0.3F), steps(1, group_count, 1e6F);
  for (float& weight : weights.row(2)) weight /= 10;  // Too little to fill a unit.
  steps(0, 0) = 0.2F;
  for (const std::size_t count : awkward_sizes) {
    Matrix<float> by_outlier = random_matrix(count, pairs);
    for (std::size_t k = 0; k < count; ++k) std::ranges::sort(by_outlier.row(k), std::greater());
    const auto ranked = random_indices(pairs, count, pairs),
               groups = random_indices(1, count, group_count);
    const auto before = random_matrix(1, count);
    const auto after = poisoned(1, count);
    backend().fill_levels({put(ranked), put(transpose(by_outlier)), put(weights), put(groups).data,
                           put(steps).data, put(before).data, after.data});

    expect_cells(after, 1e-6, [&](auto, auto k) {
      // Bisect on the slope of t + sum w max(x - t, 0) + (t - before)^2 / (2 step), over t >= 0.
      double low = 0, high = 2;
      for (int halving = 0; halving < 40; ++halving) {
        const double level = (low + high) / 2;
        double slope = 1 + (level - before(0, k)) / steps(0, groups(0, k));
        for (std::size_t rank = 0; rank < pairs && by_outlier(k, rank) > level; ++rank) {
          slope -= weights(groups(0, k), ranked(rank, k));
        }
        (slope > 0 ? high : low) = level;
      }
      return low;
    });
  }
}

}  // namespace
}  // namespace lpexplain
