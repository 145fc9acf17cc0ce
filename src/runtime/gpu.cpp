#include "runtime/gpu.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <string_view>

#include "base/module_file.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {
namespace {

std::filesystem::path cuda_module_file() {
  return module_file("liblpexplain_cuda.so", "LPEXPLAIN_CUDA_MODULE");
}

/// The module stays loaded: the CUDA runtime inside it has work to do at exit.
const GpuModule& load_module() {
  const std::filesystem::path file = cuda_module_file();
  if (std::error_code unknown; !std::filesystem::exists(file, unknown)) {
    throw DeviceError(fmt::format(
        "the CUDA module {} is missing; building it takes the CUDA 13 toolkit", file.string()));
  }
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string_view why = dlerror();
    if (why.starts_with("libcuda.so"))
      throw DeviceError(fmt::format("there is no NVIDIA driver: {} ({})", driver_needed, why));
    if (why.starts_with("libcu") || why.starts_with("libnv")) {
      throw DeviceError(
          fmt::format("a library of CUDA 13 was not found: install its toolkit or, with pip, "
                      "'lpexplain[cuda]' ({})",
                      why));
    }
    throw DeviceError(fmt::format("the CUDA module did not load ({})", why));
  }
  static const pid_t owner = getpid();
  if (getpid() != owner)
    throw DeviceError("CUDA cannot be used in a fork of a process that has loaded it");
  const auto entry =
      reinterpret_cast<decltype(&lpexplain_gpu_module)>(dlsym(library, "lpexplain_gpu_module"));
  const std::string_view version = entry == nullptr ? "unknown" : entry()->version;
  if (entry == nullptr || version != LPEXPLAIN_MODULE_VERSION) {
    throw DeviceError(fmt::format("the CUDA module {} has version {}, and this program needs {}",
                                  file.string(), version, LPEXPLAIN_MODULE_VERSION));
  }
  return *entry();
}

}  // namespace

int count_gpus() {
  const int count = load_module().count_devices();
  if (count == 0) throw DeviceError("there is no GPU");
  return count;
}

std::unique_ptr<Gpu> open_unchecked_gpu(int index) {
  if (const int count = count_gpus(); index < 0 || index >= count) {
    throw DeviceError(fmt::format("the last GPU here is cuda:{}", count - 1));
  }
  return load_module().open_device(index);
}

bool is_of_this_process(std::string_view identity) {
  return identity.starts_with(fmt::format("{} ", getpid()));
}

std::string gpu_identity(int index) {
  return fmt::format("{} {} {}", getpid(), index, cuda_module_file().string());
}

}  // namespace lpexplain
