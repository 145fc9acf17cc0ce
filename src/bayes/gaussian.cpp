#include "bayes/gaussian.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace lpexplain {
namespace {

constexpr double smallest_scale = std::numeric_limits<double>::min();  // Its inverse is finite.

double within_range(double value) { return std::clamp(value, -Moments::largest, Moments::largest); }

struct Sums {
  double plain = 0;
  double squares = 0;

  Sums operator+(const Sums& other) const { return {plain + other.plain, squares + other.squares}; }
};

// Measured from the first value, so that equal values have no deviation at all, and so that the
// subtraction below loses few digits.
template <class Items, class Value>
Moments moments_in_units(const Items& items, const Value& value_of, double unit) {
  const double origin = value_of(items.front());
  const auto term = [&, inverse = 1 / unit](auto item) {
    const double distance = (value_of(item) - origin) * inverse;
    return Sums{distance, distance * distance};
  };
  const Sums sums = std::transform_reduce(items.begin(), items.end(), Sums(), std::plus(), term);
  const auto count = static_cast<double>(items.size());
  const double mean = sums.plain / count;
  const double variance = std::max(sums.squares / count - mean * mean, 0.0);
  return {items.size(), origin + mean * unit, std::sqrt(variance) * unit};
}

Moments moments_of(std::span<const double> cells, std::span<const std::size_t> rows) {
  if (rows.empty()) return {};
  const Moments quick = moments_in_units(
      rows, [&](std::size_t row) { return cells[row]; }, 1);
  if (quick.deviation > 1e-100 && quick.deviation < 1e100) return quick;

  // Leave out what is missing. In units of the values' range, no square overflows or vanishes.
  std::vector<double> values(rows.size());
  std::size_t kept = 0;
  for (const std::size_t row : rows) {
    if (std::isfinite(cells[row])) values[kept++] = within_range(cells[row]);
  }
  if (kept == 0) return {};
  values.resize(kept);
  // Unlike std::minmax, these do not wait for each value's result before they take the next.
  const double lowest = std::reduce(values.begin(), values.end(), values[0],
                                    [](double a, double b) { return std::min(a, b); });
  const double highest = std::reduce(values.begin(), values.end(), values[0],
                                     [](double a, double b) { return std::max(a, b); });
  return moments_in_units(values, std::identity(), std::max(highest - lowest, smallest_scale));
}

Moments pooled(const Moments& a, const Moments& b) {
  if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
  const std::uint64_t count = a.count + b.count;
  const double share_a = static_cast<double>(a.count) / static_cast<double>(count);
  const double share_b = static_cast<double>(b.count) / static_cast<double>(count);
  const double gap = b.mean - a.mean;
  return {count, a.mean + gap * share_b,
          std::hypot(a.deviation * std::sqrt(share_a), b.deviation * std::sqrt(share_b),
                     gap * std::sqrt(share_a * share_b))};
}

}  // namespace

class Gaussian::Density {
 public:
  Density(double mean, double deviation)
      : mean_(mean), inverse_deviation_(1 / deviation), log_deviation_(std::log(deviation)) {}

  /// Less the constant that all classes share. Finite, even summed over any number of columns.
  [[nodiscard]] double log_at(double value) const {
    const double z = std::min(std::abs(value - mean_) * inverse_deviation_, 1e100);
    return -0.5 * z * z - log_deviation_;
  }

 private:
  double mean_;
  double inverse_deviation_;
  double log_deviation_;
};

void Gaussian::insert_class(std::size_t position) { classes_.emplace(classes_.begin() + position); }

void Gaussian::learn(Cells cells, const ClassRows& members) {
  add_moments(members.class_index, moments_of(cells, members.rows));
}

void Gaussian::merge(const Gaussian& other, std::span<const std::size_t> positions) {
  for (std::size_t k = 0; k < positions.size(); ++k) add_moments(positions[k], other.classes_[k]);
}

void Gaussian::add_moments(std::size_t class_index, const Moments& moments) {
  classes_[class_index] = pooled(classes_[class_index], moments);
}

void Gaussian::add_log_likelihoods(Cells cells, Matrix<double>& scores) const {
  const std::vector<Density> of_class = densities();
  for (std::size_t k = 0; k < of_class.size(); ++k) {
    const Density density = of_class[k];
    const std::span<double> score = scores.row(k);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      score[row] += std::isfinite(cells[row]) ? density.log_at(within_range(cells[row])) : 0;
    }
  }
}

std::vector<Evidence> Gaussian::evidence(const Cell& cell, RivalClasses rivals) const {
  const std::vector<Density> of_class = densities();
  if (of_class.empty() || !std::isfinite(cell.number)) return {};
  const double value = within_range(cell.number);
  const double weight =
      of_class[rivals.winner].log_at(value) - of_class[rivals.runner_up].log_at(value);
  return {{.value = fmt::format("{}", cell.number), .weight = weight}};
}

std::vector<Gaussian::Density> Gaussian::densities() const {
  const Moments column = std::accumulate(classes_.begin(), classes_.end(), Moments{}, pooled);
  if (column.deviation == 0) return {};
  const double least = std::max(std::sqrt(variance_floor_) * column.deviation, smallest_scale);
  std::vector<Density> densities;
  densities.reserve(classes_.size());
  for (const Moments& own : classes_) {
    const Moments& known = own.count > 0 ? own : column;
    densities.emplace_back(known.mean, std::max(known.deviation, least));
  }
  return densities;
}

}  // namespace lpexplain
