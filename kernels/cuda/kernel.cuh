#pragma once

// What a kernel is.
//
// A kernel is a struct of its arguments, run by many teams of `width` threads:
//
//   static constexpr int width;                    8, 16 or 32 lanes of a warp, or a block of 256
//   std::size_t teams() const;                     how many
//   std::size_t scratch_bytes() const;             for each: shared memory, where it fits
//   void operator()(team, index, scratch) const;
//
// Each barrier in a kernel has a hazard to guard against. The tests run every kernel in a simulator
// that reports races (docs/gpu.md), so none is there just in case.

#include <algorithm>
#include <cstddef>

#include "cuda/lanes.hpp"
#include "cuda/teams.cuh"

namespace lpexplain::gpu {

/// Small teams share a block of four warps, which leaves the scheduler the most room.
template <class Kernel>
inline constexpr int threads_per_block = Kernel::width > warp_size ? Kernel::width : 4 * warp_size;

/// Whether a kernel's scratch can outgrow the 64 KiB of shared memory that every GPU has.
template <class Kernel>
inline constexpr bool may_overflow = false;

/// How many of a kernel's blocks must fit a multiprocessor, which caps its registers.
template <class Kernel>
inline constexpr int resident_blocks = 1;

/// The one entry point of every kernel. Scratch that does not fit shared memory lies at `overflow`.
/// Naming the resident blocks stops the compiler from spilling to gain a few more.
template <class Kernel, bool InSharedMemory>
__global__ void __launch_bounds__(threads_per_block<Kernel>, resident_blocks<Kernel>)
    run_teams(const __grid_constant__ Kernel kernel, std::size_t teams, std::size_t scratch_bytes,
              std::byte* overflow) {
  extern __shared__ __align__(16) std::byte shared[];
  constexpr unsigned teams_per_block = threads_per_block<Kernel> / Kernel::width;
  const unsigned team = threadIdx.x / Kernel::width;
  const std::size_t index = std::size_t{blockIdx.x} * teams_per_block + team;
  if (index >= teams) return;
  kernel(Team<Kernel::width>(), index,
         InSharedMemory ? shared + team * scratch_bytes : overflow + index * scratch_bytes);
}

struct WarpKernel {
  static constexpr int width = warp_size;
  [[nodiscard]] std::size_t scratch_bytes() const { return 0; }
};

/// Runs `item(index)` for each index below `item.count()`, one to a thread.
template <class Item>
struct EachItem : WarpKernel {
  Item item;

  [[nodiscard]] std::size_t teams() const { return divide_up(item.count(), width); }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* /*scratch*/) const {
    const std::size_t own = index * width + warp.lane;
    if (own < item.count()) item(own);
  }
};

/// Runs `cell(row, column)` over a matrix. A warp takes a run of one row, so that its accesses are
/// coalesced and it divides only once.
template <class Cell>
struct EachCell : WarpKernel {
  static constexpr std::size_t run = 16 * width;
  std::size_t rows, columns;
  Cell cell;

  [[nodiscard]] std::size_t teams() const { return rows * divide_up(columns, run); }

  LPX_DEVICE void operator()(Warp warp, std::size_t index, std::byte* /*scratch*/) const {
    const std::size_t runs = divide_up(columns, run);
    const std::size_t row = index / runs, first = index % runs * run;
    const std::size_t last = std::min(columns, first + run);
    for (std::size_t column = first + warp.lane; column < last; column += width) cell(row, column);
  }
};

}  // namespace lpexplain::gpu
