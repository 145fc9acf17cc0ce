// Pools, allocations and copies. Parameters keep the names in NVIDIA's headers.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

#include "gpu/simulator/cuda/device.hpp"
#include "gpu/simulator/variables.hpp"

namespace lpexplain::simulator {
namespace {

/// The driver counts this as free, but no allocation gets it. On a GPU it goes to the libraries'
/// work space and to kernels as they are loaded.
constexpr std::size_t bytes_for_libraries = std::size_t{256} << 20U;

std::size_t allocatable_bytes(const Device& device) {
  const std::size_t total = setting(variable::memory_bytes, std::size_t{8} << 30U);
  return total - std::min(total, device.memory.used_bytes());
}

struct Rectangle {
  std::size_t width, height;
};

cudaError_t copy(Device& device, std::byte* to, std::size_t to_pitch, const std::byte* from,
                 std::size_t from_pitch, Rectangle shape) {
  if (device.crash != cudaSuccess) return device.crash;
  const bool to_device = GlobalMemory::holds(reinterpret_cast<std::uintptr_t>(to));
  const bool from_device = GlobalMemory::holds(reinterpret_cast<std::uintptr_t>(from));
  if (from_device) from = device.read(from, shape.width, shape.height, from_pitch);
  if (to_device) to = device.write(to, shape.width, shape.height, to_pitch);
  for (std::size_t row = 0; row < shape.height; ++row) {
    std::memcpy(to + row * to_pitch, from + row * from_pitch, shape.width);
  }

  if (to_device || from_device) {
    Statistics& counts = device.statistics;
    Statistics::Copies& copies = !to_device     ? counts.to_host
                                 : !from_device ? counts.to_device
                                                : counts.within_device;
    ++copies.count;
    copies.bytes += shape.width * shape.height;
  }
  return cudaSuccess;
}

}  // namespace

extern "C" {

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
  return device_call(__func__, [&](Device& device) {
    require(poolProps->allocType == cudaMemAllocationTypePinned &&
                poolProps->location.type == cudaMemLocationTypeDevice,
            "a pool must be pinned on the device");
    device.create(memPool, "pool");
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
  return device_call(__func__, [&](Device& device) {
    device.destroy(memPool, "pool");
    if (!device.has_any("pool")) device.require_all_memory_freed();
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr /*attr*/,
                                    void* /*value*/) {
  return device_call(__func__, [&](Device& device) { device.resource(memPool, "pool"); });
}

/// The pool keeps nothing that has been freed.
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return device_call(__func__, [&](Device& device) {
    device.resource(memPool, "pool");
    if (attr != cudaMemPoolAttrReservedMemCurrent && attr != cudaMemPoolAttrUsedMemCurrent) {
      throw Finding("unsupported", "attribute {} of a pool", static_cast<int>(attr));
    }
    *static_cast<std::uint64_t*>(value) = device.memory.used_bytes();
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return device_call(__func__, [&](Device& device) {
    *free = allocatable_bytes(device) + bytes_for_libraries;
    *total = *free + device.memory.used_bytes();
  });
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
  return device_call(__func__, [&](Device& device) {
    device.resource(memPool, "pool");
    device.require_stream(stream);
    if (size > allocatable_bytes(device) || size > setting(variable::largest_allocation, size)) {
      return cudaErrorMemoryAllocation;
    }
    *ptr = std::bit_cast<void*>(device.memory.allocate(size));
    std::size_t& peak = device.statistics.peak_bytes;
    peak = std::max(peak, device.memory.used_bytes());
    return cudaSuccess;
  });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t hStream) {
  return device_call(__func__, [&](Device& device) {
    device.require_stream(hStream);
    device.memory.release(reinterpret_cast<std::uintptr_t>(devPtr));
  });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return device_call(__func__, [&](Device& device) {
    device.require_stream(stream);
    return copy(device, static_cast<std::byte*>(dst), 0, static_cast<const std::byte*>(src), 0,
                {count, 1});
  });
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind /*kind*/,
                              cudaStream_t stream) {
  return device_call(__func__, [&](Device& device) {
    device.require_stream(stream);
    require(width <= std::min(dpitch, spitch), "a row is longer than its pitch");
    require(std::max(dpitch, spitch) <= INT_MAX, "a pitch is too large");
    return copy(device, static_cast<std::byte*>(dst), dpitch, static_cast<const std::byte*>(src),
                spitch, {width, height});
  });
}

}  // extern "C"
}  // namespace lpexplain::simulator
