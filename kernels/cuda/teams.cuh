#pragma once

// The teams of kernel.hpp, on a GPU.

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/functional>

#include "cuda/kernel.hpp"

namespace lpexplain::gpu {

/// `Width` neighbouring lanes of a warp, or a whole block.
template <int Width>
class DeviceTeam {
 public:
  static constexpr int width = Width;

  template <class T>
  struct Each {
    T value;
    __device__ T& operator[](int /*lane*/) { return value; }
  };

  template <class Body>
  __device__ __forceinline__ void each(const Body& body) const {
    sync();
    body(lane_);
    sync();
  }

  template <class Body>
  __device__ __forceinline__ void once(const Body& body) const {
    sync();
    if (lane_ == 0) body();
    sync();
  }

  __device__ void add(float& cell, float amount) const { atomicAdd(&cell, amount); }

  template <class T>
  __device__ T read(const Each<T>& each, int lane) const {
    return __shfl_sync(members(), each.value, lane, Width);
  }

  /// Bit k is lane k's value.
  __device__ std::uint32_t ballot(const Each<bool>& each) const {
    return (__ballot_sync(members(), each.value) & members()) >> first_member();
  }

  // From sm_80, one instruction reduces integers, so floats go as integers of the same order.
  __device__ float min(const Each<float>& each) const {
    return from_ordered(reduce(to_ordered(each.value), ::cuda::minimum<>()));
  }
  __device__ float max(const Each<float>& each) const {
    return from_ordered(reduce(to_ordered(each.value), ::cuda::maximum<>()));
  }
  __device__ std::uint64_t max(const Each<std::uint64_t>& each) const {
    return reduce(each.value, ::cuda::maximum<>());
  }
  __device__ float sum(const Each<float>& each) const {
    return reduce(each.value, ::cuda::std::plus<>());
  }

  __device__ int lowest(const Each<float>& each) const {
    return __ffs(static_cast<int>(ballot({each.value == min(each)}))) - 1;
  }

  __device__ void running_sum(Each<std::uint32_t>& each) const {
    using Scan = cub::WarpScan<std::uint32_t, Width>;
    typename Scan::TempStorage unused;  // Widths that are powers of two go by shuffles.
    Scan(unused).InclusiveSum(each.value, each.value);
  }

 private:
  __device__ unsigned first_member() const { return threadIdx.x % warp_size / Width * Width; }

  __device__ unsigned members() const {
    static_assert(Width <= warp_size, "a block has barriers only");
    return ~0U >> (warp_size - Width) << first_member();
  }

  __device__ __forceinline__ void sync() const {
    if constexpr (Width > warp_size) {
      __syncthreads();
    } else {
      __syncwarp(members());
    }
  }

  template <class T, class Operation>
  __device__ T reduce(T value, Operation operation) const {
    using Reduce = cub::WarpReduce<T, Width>;
    typename Reduce::TempStorage unused;
    return read(Each<T>{Reduce(unused).Reduce(value, operation)}, 0);
  }

  __device__ static int flip_negative(int bits) { return bits ^ (bits >> 31 & 0x7FFFFFFF); }
  __device__ static int to_ordered(float value) { return flip_negative(__float_as_int(value)); }
  __device__ static float from_ordered(int bits) { return __int_as_float(flip_negative(bits)); }

  int lane_ = static_cast<int>(threadIdx.x % Width);
};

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
  kernel(DeviceTeam<Kernel::width>(), index,
         InSharedMemory ? shared + team * scratch_bytes : overflow + index * scratch_bytes);
}

}  // namespace lpexplain::gpu
