#include "runtime/device_choice.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/threads.hpp"
#include "cpu/cpu_backend.hpp"
#include "lpexplain/error.hpp"

namespace lpexplain {

std::string gpu_id(int index) { return fmt::format("cuda:{}", index); }

std::string why_unusable(std::string_view device, std::string_view cause) {
  return fmt::format("{} cannot be used: {}", device, cause);
}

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

void run_on_chosen_device(const Context& context, double core_seconds, const GpuOpener& open_gpu,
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
        const std::string why = why_unusable(gpu_id(device.index), error.what());
        if (device.kind == Device::Kind::cuda) throw DeviceError(why);
        if (context.on_notice) context.on_notice(fmt::format("running on the CPU, as {}", why));
      }
    }
    work(*cpu::make_backend());
  });
}

}  // namespace lpexplain
