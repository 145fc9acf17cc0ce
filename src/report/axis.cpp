#include "report/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"

namespace lpexplain {
namespace {

constexpr double largest = std::numeric_limits<double>::max();
constexpr double axis_padding = 0.04;
constexpr double least_bulk = 0.1;  // Of a linear axis, for the middle 80% of the ordinary values.
constexpr double very_far = 5;      // Past e^5 widths, even the logarithm is compressed.
constexpr std::size_t most_levels = 32;

/// Half of `high - low`, which cannot overflow.
double half_gap(double low, double high) { return high / 2 - low / 2; }

/// Empty if there are more than `most_levels`.
std::vector<double> distinct_values(std::span<const double> ordinary,
                                    std::span<const double> others) {
  std::vector<double> levels;
  for (const std::span<const double> values : {ordinary, others}) {
    for (const double value : values) {
      if (contains(levels, value) || std::isnan(value)) continue;
      if (levels.size() == most_levels) return {};
      levels.push_back(value);
    }
  }
  return sorted_distinct(std::move(levels));
}

/// Some of the first values, with no value more than a few times: a heap of equal values, such as
/// a code for "missing", needs no room on the axis.
std::vector<double> sorted_sample(std::span<const double> values) {
  std::vector<double> sample;
  for (std::size_t k = 0; k < values.size() && sample.size() < 2048; ++k) {
    if (!std::isnan(values[k])) sample.push_back(values[k]);
  }
  std::ranges::sort(sample);
  const std::size_t most = sample.size() / 50 + 1;
  std::vector<double> kept;
  for (std::size_t k = 0; k < sample.size(); ++k) {
    if (k < most || sample[k - most] != sample[k]) kept.push_back(sample[k]);
  }
  return kept;
}

/// `count` times `step`, without the noise in the last digits.
double multiple(double count, double step) { return round_to_digits(count * step, 15); }

/// The number from `low` to `high` that people would pick: 0, then 1, 5 or 2 times a power of ten.
double roundest_in(double low, double high) {
  if (low <= 0 && high >= 0) return 0;
  if (high < 0) return -roundest_in(-high, -low);
  const int top = static_cast<int>(std::floor(std::log10(high)));
  for (int exponent = top; exponent > top - 14; --exponent) {
    for (const double factor : {1.0, 0.5, 0.2}) {
      const double step = factor * std::pow(10.0, exponent);
      const double value = multiple(std::ceil(low / step), step);
      if (value >= low && value <= high) return value;
    }
  }
  return std::midpoint(low, high);
}

bool has_few_digits(double value) { return round_to_digits(value, 2) == value; }

std::string tick_label(double value, bool may_use_exponent) {
  const std::string plain = number_text(value);
  return may_use_exponent && plain.size() > 7 && has_few_digits(value) ? fmt::format("{:g}", value)
                                                                       : plain;
}

}  // namespace

Axis::Axis(std::span<const double> ordinary, std::span<const double> others) {
  double low = largest, high = -largest;
  for (const std::span<const double> values : {ordinary, others}) {
    for (const double value : values) {
      low = std::min(low, value);  // NaN loses both comparisons.
      high = std::max(high, value);
    }
  }
  if (low > high) low = high = 0;
  centre_ = std::midpoint(low, high);
  if (half_gap(low, high) <= 0) {
    half_width_ = std::max(std::abs(centre_) / 2, 0.5);
    start_ = -1;
    per_unit_ = 0.5;
    return;
  }
  half_width_ = half_gap(low, high);

  const std::vector<double> sample = sorted_sample(ordinary);
  const std::size_t tail = sample.size() / 10;
  const double bulk = sample.empty() ? 0 : half_gap(sample[tail], sample.rbegin()[tail]);
  if (bulk / 2 > 0 && bulk < least_bulk * half_width_) {
    linear_ = false;
    centre_ = sample[sample.size() / 2];
    half_width_ = bulk / 2;
  }
  fit(low, high, axis_padding);

  const std::vector<double> levels = distinct_values(ordinary, others);
  if (levels.empty() || ordinary.size() + others.size() < 8 * levels.size()) return;
  double gap = 0.15, previous = -1;
  for (const double level : levels) {
    gap = std::min(gap, position(level) - previous);
    previous = position(level);
  }
  if (gap < 0.03) return;
  jitter_ = 0.3 * gap;
  levels_ = levels;
  fit(low, high, axis_padding + jitter_ / 2);
}

void Axis::fit(double low, double high, double padding) {
  per_unit_ = (1 - 2 * padding) / (warp(high) - warp(low));
  start_ = warp(low) - padding / per_unit_;
}

double Axis::warp(double value) const {
  const double widths = std::clamp(half_gap(centre_, value) / half_width_, -largest, largest);
  if (linear_) return widths;
  const double far = std::log(1 + std::abs(widths));
  return std::copysign(far > very_far ? very_far + std::log1p(2 * (far - very_far)) / 2 : far,
                       widths);
}

double Axis::value_at(double position) const {
  double widths = start_ + position / per_unit_;
  if (!linear_) {
    const double far = std::abs(widths);
    widths = std::copysign(
        std::expm1(far > very_far ? very_far + std::expm1(2 * (far - very_far)) / 2 : far), widths);
  }
  return std::clamp(2 * (centre_ / 2 + widths * half_width_), -largest, largest);
}

std::vector<double> Axis::even_ticks(double gap) const {
  const double least_step = 2 * half_gap(value_at(0), value_at(gap));
  const double power = std::pow(10.0, std::floor(std::log10(least_step)));
  const double ratio = least_step / power;
  const double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
  std::vector<double> values;
  for (int k = 0; k * gap <= 1; ++k) {
    const double value = multiple(std::ceil(value_at(0) / step) + k, step);
    if (position(value) >= 0 && position(value) <= 1) values.push_back(value);
  }
  return values;
}

void Axis::add_round_ticks(double from, double to, double gap, std::vector<double>& values) const {
  if (to - from < gap / 5) return;
  const double value = roundest_in(value_at(from), value_at(to));
  const double at = std::clamp(position(value), from, to);
  add_round_ticks(from, at - gap, gap, values);
  values.push_back(value);
  add_round_ticks(at + gap, to, gap, values);
}

std::vector<Tick> Axis::ticks() const {
  std::vector<Tick> ticks;
  for (const double gap : {0.11, 0.16, 0.23, 0.35}) {  // Long labels need more room.
    std::vector<double> values;
    if (linear_) {
      values = even_ticks(gap);
    } else {
      add_round_ticks(axis_padding / 2, 1 - axis_padding, gap, values);
    }
    const bool may_use_exponent = !linear_ || std::ranges::all_of(values, has_few_digits);
    ticks.clear();
    std::size_t longest = 0;
    for (const double value : values) {
      ticks.push_back({position(value), tick_label(value, may_use_exponent)});
      longest = std::max(longest, ticks.back().label.size());
    }
    if (static_cast<double>(longest) * 0.021 <= gap) break;
  }
  return ticks;
}

}  // namespace lpexplain
