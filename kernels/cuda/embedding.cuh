#pragma once

// node2vec: the walks, their co-occurrence counts, and the update of the vectors.

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

/// A warp for each node.
struct BuildLadders : WarpKernel {
  Walks job;
  View<std::uint32_t> rungs;
  std::uint32_t* strangers;

  [[nodiscard]] std::size_t teams() const { return job.graph.rows; }

  LPX_DEVICE void operator()(Warp warp, std::size_t from, std::byte* /*scratch*/) const {
    const std::size_t nodes = job.graph.rows;
    std::uint32_t height = 0, neighbours = 0;
    for (std::size_t first = 0; first < nodes; first += width) {
      const std::size_t to = first + warp.lane;
      const std::uint32_t weight = to < nodes ? integer_weight(job, from, to) : 0;
      neighbours += __popc(warp.ballot(weight != 0));
      const std::uint32_t rung = height + warp.running_sum(weight);
      if (to < nodes) rungs(from, to) = rung;
      height = warp.read(rung, width - 1);
    }
    if (warp.lane == 0) strangers[from] = static_cast<std::uint32_t>(nodes) - 1 - neighbours;
  }
};

struct TakeWalk {
  Walks job;
  Ladders ladders;

  [[nodiscard]] LPX_RULE std::size_t count() const { return job.paths.columns; }

  LPX_DEVICE void operator()(std::size_t walk) const {
    for (std::size_t first = 0; first < job.paths.rows; first += 4) {
      const RandomBlock bits = step_bits(job, walk, first);
      LPX_UNROLL
      for (std::size_t k = 0; k < 4; ++k) {
        if (first + k < job.paths.rows) take_step(job, ladders, walk, first + k, bits.v[k]);
      }
    }
  }
};

/// A thread for each step of each walk. Whole numbers add exactly, so the atomics' order is free.
struct CountTogether : WarpKernel {
  Walks job;

  [[nodiscard]] std::size_t teams() const {
    return job.paths.rows * divide_up(job.paths.columns, width);
  }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* /*scratch*/) const {
    const std::size_t step = index % job.paths.rows;
    const std::size_t walk = index / job.paths.rows * width + warp.lane;
    if (walk >= job.paths.columns) return;
    const std::int32_t here = job.paths(step, walk);
    for (std::size_t gap = 1; gap <= std::min<std::size_t>(job.window, step); ++gap) {
      const std::int32_t earlier = job.paths(step - gap, walk);
      atomicAdd(&job.counts(here, earlier), times_together(job, gap));
      atomicAdd(&job.counts(earlier, here), times_together(job, gap));
    }
  }
};

/// A warp for each vector.
struct StepVectors : WarpKernel {
  AdagradStep job;

  [[nodiscard]] std::size_t teams() const { return job.vectors.rows; }

  LPX_DEVICE void operator()(Warp warp, std::size_t row, std::byte* /*scratch*/) const {
    const float* const slopes = job.slopes.row(row);
    float squares = 0;
    for (std::size_t k = warp.lane; k < job.vectors.columns; k += width) {
      squares += slopes[k] * slopes[k];
    }
    float energy = job.energies[row];
    const float stride = adagrad_stride(job, warp.sum(squares), energy);
    warp.sync();  // Every lane has read the old energy.
    if (warp.lane == 0) job.energies[row] = energy;
    for (std::size_t k = warp.lane; k < job.vectors.columns; k += width) {
      job.vectors(row, k) += stride * slopes[k];
    }
  }
};

}  // namespace lpexplain::gpu
