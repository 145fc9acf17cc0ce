// node2vec: the walks, their co-occurrence counts, and the update of the vectors.

inline void count_together(const Walks& job) {
  const View<float> counts = job.counts;
  fill(counts, 0.0F);
  // Whole numbers add exactly, so the order is free. Going across walks keeps the adds independent.
  for (std::size_t step = 1; step < job.paths.rows; ++step) {
    for (std::size_t gap = 1; gap <= std::min<std::size_t>(job.window, step); ++gap) {
      const float times = times_together(job, gap);
      const std::int32_t* const from = job.paths.row(step - gap);
      const std::int32_t* const to = job.paths.row(step);
      for (std::size_t walk = 0; walk < job.paths.columns; ++walk) {
        counts(to[walk], from[walk]) += times;
      }
    }
  }
  for (std::size_t row = 0; row < counts.rows; ++row) {
    for (std::size_t column = 0; column <= row; ++column) {
      counts(row, column) = counts(column, row) = counts(row, column) + counts(column, row);
    }
  }
}

inline void walk(const Walks& job) {
  const std::size_t nodes = job.graph.rows;
  const Scratch<std::uint32_t> rungs(nodes, nodes), strangers(1, nodes);
  parallel_blocks(nodes, rows_per_task(nodes), [&](std::size_t begin, std::size_t end) {
    for (std::size_t from = begin; from < end; ++from) {
      std::uint32_t height = 0, edgeless = 0;
      for (std::size_t to = 0; to < nodes; ++to) {
        const std::uint32_t weight = integer_weight(job, from, to);
        rungs(from, to) = height += weight;
        edgeless += weight == 0 && to != from ? 1 : 0;
      }
      strangers.data[from] = edgeless;
    }
  });

  const Ladders ladders{rungs, strangers.data};
  constexpr std::size_t walks_per_task = 64;
  parallel_blocks(job.paths.columns, walks_per_task, [&](std::size_t begin, std::size_t end) {
    // A step is a chain of dependent loads. Going across the walks lets the processor overlap them.
    RandomBlock bits[walks_per_task];
    for (std::size_t step = 0; step < job.paths.rows; ++step) {
      for (std::size_t k = begin; step % 4 == 0 && k < end; ++k)
        bits[k - begin] = step_bits(job, k, step);
      for (std::size_t k = begin; k < end; ++k)
        take_step(job, ladders, k, step, bits[k - begin].v[step % 4]);
    }
  });
  count_together(job);
}

inline void step_adagrad(const AdagradStep& job) {
  const std::size_t columns = job.vectors.columns;
  parallel_blocks(
      job.vectors.rows, rows_per_task(columns), [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
          const float* const slopes = job.slopes.row(row);
          float* const vector = job.vectors.row(row);
          Floats squares = splat(0.0F);
          for (std::size_t k = 0; k < columns; k += lanes) {
            const Floats slope = IfThenElseZero(within(columns - k), load(slopes + k));
            squares = MulAdd(slope, slope, squares);
          }
          const Floats stride = splat(
              adagrad_stride(job, hn::GetLane(hn::SumOfLanes(floats, squares)), job.energies[row]));
          for (std::size_t k = 0; k < columns; k += lanes) {
            store(MulAdd(stride, load(slopes + k), load(vector + k)), vector + k);
          }
        }
      });
}
