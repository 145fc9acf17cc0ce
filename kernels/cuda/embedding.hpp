#pragma once

// node2vec: the walks, their co-occurrence counts, and the update of the vectors.

#include "cuda/kernel.hpp"

namespace lpexplain::gpu {

/// A warp for each node.
struct BuildLadders : WarpKernel {
  Walks job;
  View<std::uint32_t> rungs;
  std::uint32_t* strangers;

  [[nodiscard]] std::size_t teams() const { return job.graph.rows; }

  template <class Team>
  LPX_RULE void operator()(const Team& team, std::size_t from, std::byte* /*scratch*/) const {
    const std::size_t nodes = job.graph.rows;
    std::uint32_t height = 0, neighbours = 0;
    for (std::size_t first = 0; first < nodes; first += width) {
      typename Team::template Each<std::uint32_t> weight;
      typename Team::template Each<bool> is_edge;
      team.each([&](int lane) {
        weight[lane] = first + lane < nodes ? integer_weight(job, from, first + lane) : 0;
        is_edge[lane] = weight[lane] != 0;
      });
      neighbours += count_bits(team.ballot(is_edge));
      team.running_sum(weight);
      team.each([&](int lane) {
        if (first + lane < nodes) rungs(from, first + lane) = height + weight[lane];
      });
      height += team.read(weight, width - 1);
    }
    team.once([&] { strangers[from] = static_cast<std::uint32_t>(nodes) - 1 - neighbours; });
  }
};

struct TakeWalk {
  Walks job;
  Ladders ladders;

  [[nodiscard]] LPX_RULE std::size_t count() const { return job.paths.columns; }

  LPX_RULE void operator()(std::size_t walk) const {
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

  template <class Team>
  LPX_RULE void operator()(const Team& team, std::size_t index, std::byte* /*scratch*/) const {
    const std::size_t step = index % job.paths.rows;
    team.each([&](int lane) {
      const std::size_t walk = index / job.paths.rows * width + lane;
      if (walk >= job.paths.columns) return;
      const std::int32_t here = job.paths(step, walk);
      for (std::size_t gap = 1; gap <= std::min<std::size_t>(job.window, step); ++gap) {
        const std::int32_t earlier = job.paths(step - gap, walk);
        team.add(job.counts(here, earlier), times_together(job, gap));
        team.add(job.counts(earlier, here), times_together(job, gap));
      }
    });
  }
};

/// A warp for each vector.
struct StepVectors : WarpKernel {
  AdagradStep job;

  [[nodiscard]] std::size_t teams() const { return job.vectors.rows; }

  template <class Team>
  LPX_RULE void operator()(const Team& team, std::size_t row, std::byte* /*scratch*/) const {
    const float* const slopes = job.slopes.row(row);
    typename Team::template Each<float> squares;
    team.each([&](int lane) {
      squares[lane] = 0;
      for (std::size_t k = lane; k < job.vectors.columns; k += width) {
        squares[lane] += slopes[k] * slopes[k];
      }
    });
    float energy = job.energies[row];
    const float stride = adagrad_stride(job, team.sum(squares), energy);
    team.once([&] { job.energies[row] = energy; });
    team.each([&](int lane) {
      for (std::size_t k = lane; k < job.vectors.columns; k += width) {
        job.vectors(row, k) += stride * slopes[k];
      }
    });
  }
};

}  // namespace lpexplain::gpu
