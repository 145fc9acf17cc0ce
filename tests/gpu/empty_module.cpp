// A CUDA module that finds no GPU, and so needs no toolkit. LPEXPLAIN_TEST_VERSION gives it another
// version.

#include <cstdlib>

#include "gpu_module.hpp"

const lpexplain::GpuModule* lpexplain_gpu_module() {
  static lpexplain::GpuModule module{nullptr, [] { return 0; }, nullptr};
  const char* const version = std::getenv("LPEXPLAIN_TEST_VERSION");
  module.version = version != nullptr ? version : LPEXPLAIN_MODULE_VERSION;
  return &module;
}
