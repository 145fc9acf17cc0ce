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
// Every lane takes the same path through the body. Only inside `team.each` do lanes differ, and
// only there and in `team.once` do they write memory; both begin and end with a barrier. So a body
// means the same when one host thread plays the lanes in turn, which is how the tests run it under
// sanitizers.
//
// Beside the calls that rules/hungarian-inl.h lists, a team within a warp offers `ballot`, `min`,
// `max`, `sum` and `running_sum` over its lanes. Any team offers `add`, which is atomic.

#include <algorithm>
#include <cstddef>

#include "cuda/lanes.hpp"

namespace lpexplain::gpu {

inline constexpr int warp_size = 32;
inline constexpr int block_size = 256;

/// Small teams share a block of four warps, which leaves the scheduler the most room.
template <class Kernel>
inline constexpr int threads_per_block = Kernel::width > warp_size ? Kernel::width : 4 * warp_size;

/// Whether a kernel's scratch can outgrow the 64 KiB of shared memory that every GPU has.
template <class Kernel>
inline constexpr bool may_overflow = false;

/// How many of a kernel's blocks must fit a multiprocessor, which caps its registers.
template <class Kernel>
inline constexpr int resident_blocks = 1;

struct WarpKernel {
  static constexpr int width = warp_size;
  [[nodiscard]] std::size_t scratch_bytes() const { return 0; }
};

/// Runs `item(index)` for each index below `item.count()`, one to a thread.
template <class Item>
struct EachItem : WarpKernel {
  Item item;

  [[nodiscard]] std::size_t teams() const { return divide_up(item.count(), width); }

  template <class Team>
  LPX_RULE void operator()(const Team& team, std::size_t index, std::byte* /*scratch*/) const {
    team.each([&](int lane) {
      if (index * width + lane < item.count()) item(index * width + lane);
    });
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

  template <class Team>
  LPX_RULE void operator()(const Team& team, std::size_t index, std::byte* /*scratch*/) const {
    const std::size_t runs = divide_up(columns, run);
    const std::size_t row = index / runs, first = index % runs * run;
    const std::size_t last = std::min(columns, first + run);
    team.each([&](int lane) {
      for (std::size_t column = first + lane; column < last; column += width) cell(row, column);
    });
  }
};

LPX_RULE int count_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

}  // namespace lpexplain::gpu
