#include "runtime/devices.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/threads.hpp"
#include "cpu/cpu_backend.hpp"
#include "lpexplain/devices.hpp"
#include "lpexplain/error.hpp"
#include "runtime/gpu.hpp"

namespace lpexplain {
namespace {

std::string gpu_id(int index) { return fmt::format("cuda:{}", index); }

}  // namespace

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
        const std::string why = why_unusable({gpu_id(device.index), false, error.what()});
        if (device.kind == Device::Kind::cuda) throw DeviceError(why);
        if (context.on_notice) context.on_notice(fmt::format("running on the CPU, as {}", why));
      }
    }
    work(*cpu::make_backend());
  });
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

std::string why_unusable(const DeviceReport& gpu) {
  return fmt::format("{} cannot be used: {}", gpu.id, gpu.detail);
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
