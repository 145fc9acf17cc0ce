#pragma once

// The inner loops of rotation and selection: one point or outlier a thread.

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

struct FindNearestAxis {
  NearestAxes job;

  [[nodiscard]] LPX_RULE std::size_t count() const { return job.points.columns; }

  LPX_DEVICE void operator()(std::size_t point) const {
    Ints nearest = 0;
    float slope = 0;
    nearest_axis(
        static_cast<int>(job.points.rows), [&](int axis) { return job.points(axis, point); },
        nearest, slope);
    job.axes[point] = nearest;
    job.slopes[point] = slope;
  }
};

struct FillLevel {
  FillLevels job;

  [[nodiscard]] LPX_RULE std::size_t count() const { return job.pairs.columns; }

  LPX_DEVICE void operator()(std::size_t outlier) const {
    const std::int32_t group = std::max(job.groups[outlier], 0);
    Filling filling(job.levels[outlier], job.steps[group]);
    for (std::size_t rank = 0; rank < job.pairs.rows; ++rank) {
      if (filling.take(job.scores(rank, outlier), job.weights(group, job.pairs(rank, outlier))))
        break;
    }
    job.new_levels[outlier] = filling.level;
  }
};

}  // namespace lpexplain::gpu
