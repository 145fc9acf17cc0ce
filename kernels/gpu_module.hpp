#pragma once

#include <memory>

#include "backend.hpp"
#include "module_version.hpp"

namespace lpexplain {

/// What the CUDA module offers. Its functions throw DeviceError.
struct GpuModule {
  /// LPEXPLAIN_MODULE_VERSION, as the module was built. It stays first: the rest counts only if it
  /// fits.
  const char* version;
  int (*count_devices)();
  std::unique_ptr<Backend> (*open_device)(int index);
};

}  // namespace lpexplain

/// The module's one entry point.
extern "C" __attribute__((visibility("default"))) const lpexplain::GpuModule*
lpexplain_gpu_module();
