#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "backend.hpp"
#include "lpexplain/context.hpp"

namespace lpexplain {

/// Throws DeviceError if that GPU cannot be used.
using GpuOpener = std::function<std::unique_ptr<Backend>(int index)>;

/// Runs `work` on the back end that `context.device` asks for, with `context.threads` threads.
/// `core_seconds` is roughly what the work would cost one CPU core.
///
/// Under Device::Kind::automatic, a GPU that fails leads to one notice and a second call of `work`,
/// on the CPU. So `work` must start afresh each time.
void run_on_chosen_device(const Context& context, double core_seconds, const GpuOpener& open_gpu,
                          const std::function<void(Backend&)>& work);

/// Such as "cuda:0".
std::string gpu_id(int index);

std::string why_unusable(std::string_view device, std::string_view cause);

}  // namespace lpexplain
