#include "cuda/gpu_backend.cuh"
#include "gpu_module.hpp"

namespace lpexplain::gpu {
namespace {

int count_devices() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "looking for GPUs");
  return count;
}

std::unique_ptr<Backend> open_device(int device) { return std::make_unique<GpuBackend>(device); }

}  // namespace
}  // namespace lpexplain::gpu

const lpexplain::GpuModule* lpexplain_gpu_module() {
  static const lpexplain::GpuModule module{LPEXPLAIN_MODULE_VERSION, lpexplain::gpu::count_devices,
                                           lpexplain::gpu::open_device};
  return &module;
}
