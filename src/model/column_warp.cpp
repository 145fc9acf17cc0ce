#include "model/column_warp.hpp"

#include <algorithm>
#include <functional>

#include "base/lists.hpp"
#include "base/radix_sort.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t spread_sample = 2048;
constexpr int knot_steps = 64;
/// Of the range. A normal column's densest half takes 0.29. The warp fades in between these two, so
/// that a column near the edge is treated alike under every seed.
constexpr float skewed_half = 0.15F, very_skewed_half = 0.05F;
/// For a very skewed column: how much its rank counts, and how hard its far values are drawn in.
constexpr float rank_weight = 2, full_bend = 3;
/// Scaled values reach 1e18. With ranges no smaller than this, widths stay finite.
constexpr float least_range = 1e-12F;

}  // namespace

ColumnSpread::ColumnSpread(std::span<const float> values) {
  for (std::size_t k = 0; k < values.size() && sorted_.size() < spread_sample; ++k) {
    if (!std::isnan(values[k])) sorted_.push_back(values[k]);
  }
  radix_sort(sorted_);
}

float ColumnSpread::quantile(double share) const {
  return sorted_[std::lround(share * static_cast<double>(sorted_.size() - 1))];
}

float ColumnSpread::percentile(float value) const {
  if (std::isnan(value) || empty()) return NAN;
  return static_cast<float>(count_before(sorted_, value, std::less()) +
                            count_before(sorted_, value, std::less_equal())) /
         static_cast<float>(2 * sorted_.size());
}

float ColumnSpread::densest_half() const {
  std::vector<float> distinct;
  std::ranges::unique_copy(sorted_, std::back_inserter(distinct));
  const std::size_t half = distinct.size() / 2;
  float narrowest = HUGE_VALF;
  for (std::size_t k = half; k < distinct.size(); ++k) {
    narrowest = std::min(narrowest, distinct[k] - distinct[k - half]);
  }
  return narrowest;
}

ColumnWarp::ColumnWarp(const ColumnSpread& spread, bool even_out) {
  if (spread.empty()) return;
  const float range = spread.quantile(0.99) - spread.quantile(0.01);
  if (range < least_range) return;
  median_ = spread.quantile(0.5);
  inverse_range_ = 1 / range;

  const float skew = std::log(skewed_half * range / spread.densest_half()) /
                     std::log(skewed_half / very_skewed_half);
  if (!even_out || skew <= 0) return;
  const float strength = std::min(skew, 1.0F);
  bend_ = full_bend * strength;
  for (int step = 0; step <= knot_steps; ++step) {
    const float knot =
        spread.quantile(std::clamp(static_cast<double>(step) / knot_steps, 0.001, 0.999));
    if (!knots_.empty() && knot == knots_.back()) continue;
    knots_.push_back(knot);
    heights_.push_back(rank_weight * strength * (spread.percentile(knot) - 0.5F) + drawn_in(knot));
  }
}

float ColumnWarp::drawn_in(float value) const {
  return std::asinh(bend_ * (value - median_) * inverse_range_) / bend_;
}

float ColumnWarp::evened(float value) const {
  if (!(value > knots_.front() && value < knots_.back())) {
    const std::size_t end = value <= knots_.front() ? 0 : knots_.size() - 1;
    return heights_[end] + (drawn_in(value) - drawn_in(knots_[end]));
  }
  const std::size_t below = count_before(knots_, value, std::less_equal()) - 1;
  return std::lerp(heights_[below], heights_[below + 1],
                   (value - knots_[below]) / (knots_[below + 1] - knots_[below]));
}

}  // namespace lpexplain
