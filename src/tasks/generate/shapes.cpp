#include "tasks/generate/shapes.hpp"

#include <cmath>
#include <numbers>

namespace lpexplain {
namespace {

struct ShapeFacts {
  ShapePoint mean;
  ShapePoint deviation;
  ShapePoint gap;     // The middle of an empty region within both columns' ranges.
  double gap_spread;  // How far hidden outliers scatter round it.
  bool gap_mirrored;  // Its image through the origin is empty too.
};

// In the order of Shape. The moments follow from `ordinary_point`.
constexpr std::array<ShapeFacts, shape_count> shape_facts = {{
    {{0, 0}, {1, 1}, {1, -1}, 0.2, true},
    {{0, 1.333}, {1.155, 1.209}, {0, 2.8}, 0.3, false},
    {{0, 0}, {1.031, 1.031}, {1, -1}, 0.2, true},
    {{0, 0}, {0.708, 0.708}, {0, 0}, 0.15, false},
}};

double random_sign(RandomStream& random) { return random.below(2) == 0 ? -1 : 1; }

ShapePoint point_at_random_angle(double radius, RandomStream& random) {
  const double angle = 2 * std::numbers::pi * random.unit();
  return {radius * std::cos(angle), radius * std::sin(angle)};
}

}  // namespace

// The Box-Muller transform.
ShapePoint normal_point(RandomStream& random) {
  return point_at_random_angle(std::sqrt(-2 * std::log(1.0 - random.unit())), random);
}

ShapePoint ordinary_point(Shape shape, RandomStream& random) {
  const auto [first, second] = normal_point(random);
  if (shape == Shape::line) return {first, 0.95 * first + 0.31 * second};
  if (shape == Shape::curve) {
    const double along = 4.0 * random.unit() - 2;
    return {along, along * along + 0.2 * first};
  }
  if (shape == Shape::blobs) {
    const double centre = random_sign(random);
    return {centre + 0.25 * first, centre + 0.25 * second};
  }
  return point_at_random_angle(1 + 0.06 * first, random);
}

ShapePoint faulty_point(Shape shape, Fault fault, RandomStream& random) {
  const ShapeFacts& facts = shape_facts[static_cast<std::size_t>(shape)];
  const double side = facts.gap_mirrored ? random_sign(random) : 1;
  ShapePoint point = normal_point(random);
  for (std::size_t axis = 0; axis < point.size(); ++axis) {
    point[axis] = fault == Fault::marginal
                      ? facts.mean[axis] + facts.deviation[axis] * (4 + 0.5 * point[axis])
                      : side * facts.gap[axis] + facts.gap_spread * point[axis];
  }
  return point;
}

}  // namespace lpexplain
