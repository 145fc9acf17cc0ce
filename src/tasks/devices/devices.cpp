#include "tasks/devices/devices.hpp"

#include <fmt/core.h>

#include "base/threads.hpp"
#include "cpu/cpu_backend.hpp"
#include "lpexplain/error.hpp"
#include "runtime/gpu.hpp"
#include "tasks/devices/self_check.hpp"

namespace lpexplain {

std::unique_ptr<Backend> open_gpu(int index) {
  std::unique_ptr<Backend> gpu = open_unchecked_gpu(index);
  self_check(*gpu);
  return gpu;
}

void run_on_device(const Context& context, double core_seconds,
                   const std::function<void(Backend&)>& work) {
  run_on_chosen_device(context, core_seconds, open_gpu, work);
}

DeviceReport report_cpu(const Context& context) {
  std::size_t threads = 0;
  with_threads(context.threads, [&] { threads = thread_count(); });
  return {"cpu", true,
          fmt::format("{}, {} thread{}", cpu::make_backend()->name(), threads,
                      threads == 1 ? "" : "s")};
}

DeviceReport report_gpu(int index) {
  try {
    return {gpu_id(index), true, open_gpu(index)->name()};
  } catch (const DeviceError& error) {
    return {gpu_id(index), false, error.what()};
  }
}

std::vector<DeviceReport> list_devices(const Context& context) {
  std::vector<DeviceReport> devices{report_cpu(context)};
  try {
    for (int index = 0, count = count_gpus(); index < count; ++index)
      devices.push_back(report_gpu(index));
  } catch (const DeviceError& error) {
    devices.push_back({"cuda", false, error.what()});
  }
  return devices;
}

}  // namespace lpexplain
