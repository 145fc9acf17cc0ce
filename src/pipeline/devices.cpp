#include "pipeline/devices.hpp"

#include <fmt/core.h>

#include <charconv>

#include "cpu/cpu_backend.hpp"
#include "lpexplain/error.hpp"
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

void run_on_device(const Context& context, double /*core_seconds*/,
                   const std::function<void(Backend&)>& work) {
  if (context.device.kind == Device::Kind::cuda) throw DeviceError("this build has no CUDA module");
  with_threads(context.threads, [&] { work(*cpu::make_backend()); });
}

}  // namespace lpexplain
