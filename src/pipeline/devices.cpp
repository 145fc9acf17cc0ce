#include "pipeline/devices.hpp"

#include <fmt/core.h>

#include <charconv>

#include "cpu/cpu_backend.hpp"
#include "lpexplain/devices.hpp"
#include "lpexplain/error.hpp"
#include "pipeline/gpu.hpp"
#include "support/threads.hpp"

namespace lpexplain {

Device parse_device(std::string_view text) {
  if (text == "auto") return {Device::Kind::automatic};
  if (text == "cpu") return {Device::Kind::cpu};
  if (text == "cuda") return {Device::Kind::cuda};
  if (constexpr std::string_view prefix = "cuda:"; text.starts_with(prefix)) {
    int index = -1;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data() + prefix.size(), end, index).ptr == end && index >= 0) {
      return {Device::Kind::cuda, index};
    }
  }
  throw InputError(fmt::format("the device must be auto, cpu, cuda or cuda:N, not \"{}\"", text));
}

void run_on_device(const Context& context, double core_seconds,
                   const std::function<void(Backend&)>& work) {
  const Device& device = context.device;
  with_threads(context.threads, [&] {
    const double cpu_seconds = core_seconds / static_cast<double>(thread_count());
    if (device.kind == Device::Kind::cuda ||
        (device.kind == Device::Kind::automatic && cpu_seconds >= device.least_cpu_seconds)) {
      try {
        work(*open_gpu(device.index));
        return;
      } catch (const DeviceError& error) {
        const std::string why =
            fmt::format("cuda:{} cannot be used: {}", device.index, error.what());
        if (device.kind == Device::Kind::cuda) throw DeviceError(why);
        if (context.on_notice) context.on_notice(fmt::format("running on the CPU, as {}", why));
      }
    }
    work(*cpu::make_backend());
  });
}

std::vector<DeviceReport> list_devices(const Context& context) {
  std::vector<DeviceReport> devices;
  with_threads(context.threads, [&] {
    const std::size_t threads = thread_count();
    devices.push_back({"cpu", true,
                       fmt::format("{}, {} thread{}", cpu::make_backend()->name(), threads,
                                   threads == 1 ? "" : "s")});
  });
  int count = 0;
  try {
    count = count_gpus();
  } catch (const DeviceError& error) {
    devices.push_back({"cuda", false, error.what()});
  }
  for (int index = 0; index < count; ++index) {
    const std::string id = fmt::format("cuda:{}", index);
    try {
      devices.push_back({id, true, open_gpu(index)->name()});
    } catch (const DeviceError& error) {
      devices.push_back({id, false, error.what()});
    }
  }
  return devices;
}

}  // namespace lpexplain
