#pragma once

// Distances to the nearest rows in blocks of columns.

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include "cuda/kernel.cuh"

namespace lpexplain::gpu {

/// A tile is as many of one task's picks as a block has threads.
struct CountTiles {
  LPX_RULE std::uint32_t operator()(const BlockTask& task) const {
    return static_cast<std::uint32_t>(divide_up(task.count, block_size));
  }
};

/// A block takes one tile. Tasks have from one pick to thousands, so it looks up whose that is.
struct MeasureTiles {
  static constexpr int width = block_size;
  BlockNeighbours job;
  const std::uint32_t* tile_ends;  ///< For each task: its tiles, and those of the tasks before it.

  /// No fewer than there are tiles, which spares the host a wait for their number.
  [[nodiscard]] std::size_t teams() const { return job.task_count + job.pick_count / width; }
  [[nodiscard]] std::size_t scratch_bytes() const {
    return widest_block * largest_block_sample * sizeof(float);
  }

  LPX_DEVICE void operator()(Block block, std::size_t tile, std::byte* scratch) const {
    const std::size_t index =
        thrust::upper_bound(thrust::seq, tile_ends, tile_ends + job.task_count, tile) - tile_ends;
    if (index == job.task_count) return;
    const BlockTask& task = job.tasks[index];

    // The threads place the sample together.
    const View<float> placed{reinterpret_cast<float*>(scratch), widest_block, job.sample.columns,
                             largest_block_sample};
    for (std::size_t row = block.lane; row < placed.columns; row += width) {
      const BlockPoint point = place(task, job.sample, row);
      LPX_UNROLL
      for (std::size_t axis = 0; axis < widest_block; ++axis) placed(axis, row) = point.along[axis];
    }
    block.sync();

    // Each takes one query past all of it, so every read of shared memory is a broadcast.
    const std::size_t own = (tile_ends[index] - 1 - tile) * width + block.lane;
    if (own >= static_cast<std::size_t>(task.count)) return;
    const std::size_t pick = task.first + own;
    job.distances[pick] = block_distance(placed, place(task, job.queries, job.picks[pick]));
  }

 private:
  LPX_DEVICE static BlockPoint place(const BlockTask& task, View<const float> rows,
                                     std::size_t row) {
    return place_in_block(task, [&](std::int32_t feature) { return rows(feature, row); });
  }
};

}  // namespace lpexplain::gpu
