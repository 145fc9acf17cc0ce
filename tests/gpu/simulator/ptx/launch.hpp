#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/simulator/ptx/global_memory.hpp"
#include "gpu/simulator/ptx/kernel.hpp"

namespace lpexplain::simulator {

struct Launch {
  unsigned blocks = 1;
  unsigned threads = warp_size;  ///< In a block: whole warps.
  std::size_t dynamic_shared_bytes = 0;
  std::span<const std::byte> parameters;
  /// Added to the floats that thread 0 stores to global memory, to play a GPU that computes
  /// wrongly.
  float drift = 0;
  /// A warp that runs so many instructions is taken to be in an endless loop.
  std::uint64_t most_instructions = 1'000'000'000;
};

/// The work of one kernel, over its launches. These are PTX instructions, which ptxas has yet to
/// optimise: they compare two versions of a kernel, and say nothing of time.
struct KernelCounts {
  std::uint64_t launches = 0;
  std::uint64_t warp_instructions = 0;    ///< One for all the lanes that run it together.
  std::uint64_t thread_instructions = 0;  ///< One for each of them.
  std::vector<std::uint8_t> reached;      ///< 1 for each instruction that has run.
};

/// Runs a kernel to its end, or throws the first Finding, with its line of source.
void run_kernel(const Kernel& kernel, const Launch& launch, GlobalMemory& memory,
                KernelCounts& counts);

}  // namespace lpexplain::simulator
