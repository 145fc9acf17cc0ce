// The inner loops of rotation and selection: one point or outlier a lane.

inline constexpr std::size_t points_per_task = 4096;

inline void find_nearest_axes(const NearestAxes& job) {
  parallel_blocks(job.points.columns, points_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; k += lanes) {
      Ints nearest;
      Floats slope;
      nearest_axis(
          static_cast<int>(job.points.rows),
          [&](int axis) { return load(job.points.row(axis) + k); }, nearest, slope);
      store(nearest, job.axes + k);
      store(slope, job.slopes + k);
    }
  });
}

inline void fill_levels(const FillLevels& job) {
  parallel_blocks(job.pairs.columns, points_per_task / 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = begin; k < end; k += lanes) {
      // Padding must not steer a gather.
      const auto real = to_ints(within(end - k));
      const Ints group = IfThenElseZero(real, Max(load(job.groups + k), splat(0)));
      const Ints weights = group * splat(static_cast<std::int32_t>(job.weights.stride));
      Filling filling(load(job.levels + k), hn::GatherIndex(floats, job.steps, group));
      for (std::size_t rank = 0; rank < job.pairs.rows; ++rank) {
        const Ints pair = IfThenElseZero(real, load(job.pairs.row(rank) + k));
        const auto full = filling.take(load(job.scores.row(rank) + k),
                                       hn::GatherIndex(floats, job.weights.data, weights + pair));
        if (hn::AllFalse(floats, AndNot(full, to_floats(real)))) break;
      }
      store(filling.level, job.new_levels + k);
    }
  });
}
