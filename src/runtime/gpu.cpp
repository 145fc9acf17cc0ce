#include "runtime/gpu.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>
#include <string_view>

#include "gpu_module.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {
namespace {

/// The program or shared library that this code is part of.
std::filesystem::path own_file() {
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &symbol, reinterpret_cast<void**>(&object),
          RTLD_DL_LINKMAP);
  const bool in_library = object != nullptr && object->l_name[0] != '\0';
  std::error_code unknown;
  return std::filesystem::canonical(in_library ? object->l_name : "/proc/self/exe", unknown);
}

/// Never a bare name or a relative path, which would run whatever lies in the current folder.
std::filesystem::path module_file() {
  const char* const chosen = secure_getenv("LPEXPLAIN_CUDA_MODULE");
  if (chosen != nullptr && *chosen != '\0') return std::filesystem::absolute(chosen);
  return "/" / own_file().parent_path().parent_path() / "lib/lpexplain/liblpexplain_cuda.so";
}

/// The module stays loaded: the CUDA runtime inside it has work to do at exit.
const GpuModule& load_module() {
  const std::filesystem::path file = module_file();
  if (std::error_code unknown; !std::filesystem::exists(file, unknown)) {
    throw DeviceError(fmt::format(
        "the CUDA module {} is missing; building it takes the CUDA 13 toolkit", file.string()));
  }
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string_view why = dlerror();
    if (why.starts_with("libcuda.so"))
      throw DeviceError(fmt::format("there is no NVIDIA driver ({})", why));
    throw DeviceError(fmt::format("the CUDA module did not load ({})", why));
  }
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

std::unique_ptr<Backend> open_unchecked_gpu(int index) {
  if (const int count = count_gpus(); index < 0 || index >= count) {
    throw DeviceError(fmt::format("the last GPU here is cuda:{}", count - 1));
  }
  return load_module().open_device(index);
}

}  // namespace lpexplain
