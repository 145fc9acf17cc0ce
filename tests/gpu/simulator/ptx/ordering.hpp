#pragma once

// Which accesses to memory are certain to come before which. A race is judged by this order, not by
// the one that the interpreter happened to take, so it is found even where it did no harm.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "gpu/simulator/ptx/lanes.hpp"

namespace lpexplain::simulator {

/// Who touched some memory, and when. Blocks run one after another, so the time tells the block.
struct Access {
  static constexpr std::uint64_t never = 0, by_host = 1;
  static constexpr std::size_t most_instructions = 1U << 18U;

  std::uint64_t time : 36;
  std::uint64_t thread : 10;
  std::uint64_t instruction : 18;

  static Access of(std::uint64_t when, unsigned who, std::uint32_t where) {
    return {when % (std::uint64_t{1} << 36U), who % 1024U, where % most_instructions};
  }
};

/// Only launches and barriers order memory. Shuffles and votes do not, nor does being in one warp.
class Ordering {
 public:
  [[nodiscard]] std::uint64_t now() const { return now_; }

  void begin_launch(unsigned warps) {
    launch_start_ = ++now_;
    if (warps_.size() < warps) warps_.resize(warps);
  }

  void begin_block() { block_start_ = block_barrier_ = ++now_; }

  void pass_block_barrier() { block_barrier_ = ++now_; }

  void pass_warp_barrier(unsigned warp, LaneMask members) {
    WarpClocks& clocks = warps_[warp];
    ++now_;
    if (members == all_lanes) {
      clocks.full_barrier = now_;
      return;
    }
    // Each member learns all that any of them has seen.
    Times joined{};
    for_each_lane(members, [&](unsigned member) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        joined[lane] = std::max(joined[lane], clocks.seen[member][lane]);
      }
      joined[member] = now_;
    });
    for_each_lane(members, [&](unsigned member) { clocks.seen[member] = joined; });
  }

  [[nodiscard]] bool in_other_block(Access access) const {
    return access.time >= launch_start_ && access.time < block_start_;
  }

  /// Whether `earlier` comes before what `thread` of the running block does now, on any GPU.
  [[nodiscard]] bool precedes(Access earlier, unsigned thread) const {
    if (earlier.time < launch_start_) return true;
    if (earlier.time < block_start_) return false;
    if (earlier.time < block_barrier_ || earlier.thread == thread) return true;
    if (earlier.thread / warp_size != thread / warp_size) return false;
    const WarpClocks& clocks = warps_[thread / warp_size];
    return earlier.time < clocks.full_barrier ||
           earlier.time < clocks.seen[thread % warp_size][earlier.thread % warp_size];
  }

 private:
  using Times = std::array<std::uint64_t, warp_size>;

  /// Never reset: the times of past blocks are too early to matter.
  struct WarpClocks {
    std::uint64_t full_barrier = 0;
    std::array<Times, warp_size> seen{};  ///< Lane a follows what lane b did before seen[a][b].
  };

  std::uint64_t now_ = Access::by_host, launch_start_ = 0, block_start_ = 0, block_barrier_ = 0;
  std::vector<WarpClocks> warps_;
};

}  // namespace lpexplain::simulator
