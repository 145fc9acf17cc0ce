#include "stages/cluster/rotation.hpp"

#include <algorithm>

#include "base/small_algebra.hpp"

namespace lpexplain {
namespace {

constexpr int most_turns = 100;

/// The cost of rotations of the first few eigenvectors.
class RotationCost {
 public:
  RotationCost(const Engine& engine, View<const float> by_axis, View<const float> by_point)
      : engine_(engine),
        by_axis_(by_axis),
        by_point_(by_point),
        rotation_(engine.matrix(by_axis.rows, by_axis.rows)),
        turned_(engine.matrix(by_axis.rows, by_axis.columns)),
        point_slopes_(engine.matrix(1, by_axis.columns)),
        slopes_(engine.matrix(by_axis.rows, by_axis.rows)),
        labels_(engine.matrix<std::int32_t>(1, by_axis.columns)) {}

  struct Value {
    double cost;
    Matrix<float> direction;  ///< Of steepest ascent.
  };

  Value operator()(const Matrix<float>& rotation) const {
    label(rotation);
    engine_.backend.sum_groups(
        {by_point_, labels_.data, point_slopes_.data, GroupSums::Term::product, slopes_});
    Turn turn = steepest_turn(rotation, engine_.download(slopes_));
    const auto points = static_cast<float>(by_point_.rows);
    for (float& cell : turn.direction.cells()) cell /= points;
    // A term of degree -2 in a coordinate is -1/2 x that coordinate x its slope.
    return {-turn.alignment / 2 / points, std::move(turn.direction)};
  }

  [[nodiscard]] Indices labels(const Matrix<float>& rotation) const {
    label(rotation);
    return engine_.download_list(labels_.view());
  }

 private:
  void label(const Matrix<float>& rotation) const {
    engine_.copy(view_of(rotation), rotation_.view());
    engine_.backend.multiply({{rotation_}, {by_axis_}, turned_});
    engine_.backend.find_nearest_axes({turned_, labels_.data, point_slopes_.data});
  }

  const Engine& engine_;
  View<const float> by_axis_, by_point_;
  DeviceMatrix<float> rotation_, turned_, point_slopes_, slopes_;
  DeviceMatrix<std::int32_t> labels_;
};

double inner_product(const Matrix<float>& a, const Matrix<float>& b) {
  return std::inner_product(a.cells().begin(), a.cells().end(), b.cells().begin(), 0.0);
}

/// Steepest descent over rotations. Each step's length comes from how the slope changed over the
/// last.
Alignment descend(const RotationCost& cost_of, Matrix<float> rotation, double least_promise) {
  RotationCost::Value here = cost_of(rotation);
  double step = 0.5;
  for (int turn = 0; turn < most_turns; ++turn) {
    const double steepness = inner_product(here.direction, here.direction);
    if (step * steepness / 2 <= least_promise * here.cost) break;
    Matrix<float> trial = turned(rotation, here.direction, static_cast<float>(step));
    RotationCost::Value there = cost_of(trial);
    if (there.cost >= here.cost) {
      step /= 3;
      continue;
    }
    const double slope_left = inner_product(here.direction, there.direction) / steepness;
    step /= std::clamp(1 - slope_left, 0.25, 2.0);
    rotation = std::move(trial);
    here = std::move(there);
  }
  return {cost_of.labels(rotation), here.cost};
}

}  // namespace

std::vector<Alignment> align_to_axes(const Engine& engine, const Matrix<float>& eigenvectors,
                                     std::size_t fewest, double least_promise) {
  const std::size_t most = eigenvectors.rows();
  const auto by_axis = engine.upload(eigenvectors);
  const auto by_point = engine.upload(transpose(eigenvectors));
  std::vector<Matrix<float>> starts(most + 1 - fewest);
  parallel_for(starts.size(),
               [&](std::size_t k) { starts[k] = pivoted_rotation(eigenvectors, fewest + k); });

  std::vector<Alignment> alignments(starts.size());
  engine.for_each_job(starts.size(), [&](std::size_t job) {
    const std::size_t axes = most - job;  // The slowest first.
    const RotationCost cost(engine, by_axis.slice_rows(0, axes), by_point.first_columns(axes));
    alignments[axes - fewest] = descend(cost, starts[axes - fewest], least_promise);
  });
  return alignments;
}

}  // namespace lpexplain
