#include "tasks/assign/territory.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/lists.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_ordinary_points = 2048;
/// In the heart, a share of the members lies with a share of ordinary rows this many times smaller.
constexpr double heart_density = 30;
constexpr double widest_heart = 0.005;
constexpr double widest_border = 0.25;

/// Of half the range that holds the middle 90% of a column.
float inverse_width(std::span<const float> column) {
  std::vector<float> values;
  std::ranges::copy_if(column.first(std::min(column.size(), most_ordinary_points)),
                       std::back_inserter(values), [](float value) { return !std::isnan(value); });
  if (values.empty()) return 1;
  const std::size_t tail = values.size() / 20;
  const float width = nth_of(values, values.size() - 1 - tail) - nth_of(values, tail);
  return 2 /
         std::max(width, 1.0F);  // Scaled values that differ at all, mostly differ by 1 or more.
}

/// Far values draw closer, so that a group spread over decades is still one place.
float plotted(float value, float inverse_width) { return std::asinh(value * inverse_width); }

float square_distance(float dx, float dy) { return dx * dx + dy * dy; }

}  // namespace

Territory::Territory(const KnownPlot& plot, const ForestInput& input) : features_(plot.features) {
  const auto [first, second] = plot.features;
  const std::span<const float> xs = input.training.row(first).subspan(input.controls());
  const std::span<const float> ys = input.training.row(second).subspan(input.controls());
  inverse_widths_ = {inverse_width(xs), inverse_width(ys)};
  for (std::size_t row = 0; row < xs.size() && ordinary_.x.size() < most_ordinary_points; ++row) {
    if (!std::isnan(xs[row] + ys[row])) add(ordinary_, xs[row], ys[row]);
  }
  const std::size_t members = plot.members.rows();
  for (std::size_t k = 0; k < members; ++k) {
    add(members_, input.scaled(first, plot.members(k, 0)),
        input.scaled(second, plot.members(k, 1)));
  }

  neighbours_ = std::lround(0.7 * std::sqrt(members));
  const double share = static_cast<double>(neighbours_) / static_cast<double>(members);
  border_ = heart_ = std::min(share / heart_density, widest_heart);
  if (members <= neighbours_) return;
  std::vector<double> own(members);
  for (std::size_t k = 0; k < members; ++k) {
    own[k] = plotted_remoteness(members_.x[k], members_.y[k], 1);  // Itself aside.
  }
  border_ = std::clamp(nth_of(own, members * 9 / 10), heart_, widest_border);
}

double Territory::remoteness(const Matrix<float>& scaled, std::size_t row) const {
  return plotted_remoteness(plotted(scaled(features_.first, row), inverse_widths_[0]),
                            plotted(scaled(features_.second, row), inverse_widths_[1]), 0);
}

void Territory::add(Points& points, float x, float y) const {
  points.x.push_back(plotted(x, inverse_widths_[0]));
  points.y.push_back(plotted(y, inverse_widths_[1]));
}

double Territory::plotted_remoteness(float x, float y, std::size_t passed_over) const {
  std::vector<float> distances(members_.x.size());
  for (std::size_t k = 0; k < distances.size(); ++k) {
    distances[k] = square_distance(members_.x[k] - x, members_.y[k] - y);
  }
  std::ranges::partial_sort(distances, distances.begin() + passed_over + neighbours_);
  // Fewer neighbours, counted in proportion, reach a part of the group that has few members.
  const std::size_t fewer = (neighbours_ + 2) / 3;
  const float far = distances[passed_over + neighbours_ - 1],
              near = distances[passed_over + fewer - 1];
  int within_far = 0, within_near = 0;
  for (std::size_t k = 0; k < ordinary_.x.size(); ++k) {
    const float distance = square_distance(ordinary_.x[k] - x, ordinary_.y[k] - y);
    within_far += distance <= far ? 1 : 0;
    within_near += distance <= near ? 1 : 0;
  }
  const auto share = [&](int within, std::size_t neighbours) {
    return static_cast<double>(within * neighbours_) /
           static_cast<double>(std::max<std::size_t>(ordinary_.x.size(), 1) * neighbours);
  };
  return std::min(share(within_far, neighbours_), share(within_near, fewer));
}

}  // namespace lpexplain
