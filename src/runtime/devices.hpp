#pragma once

#include <functional>

#include "backend.hpp"
#include "lpexplain/context.hpp"
#include "lpexplain/devices.hpp"

namespace lpexplain {

/// Runs `work` on the back end that `context.device` asks for, with `context.threads` threads.
/// `core_seconds` is roughly what the work would cost one CPU core.
///
/// Under Device::Kind::automatic, a GPU that fails leads to one notice and a second call of `work`,
/// on the CPU. So `work` must start afresh each time.
void run_on_device(const Context& context, double core_seconds,
                   const std::function<void(Backend&)>& work);

DeviceReport report_cpu(const Context& context);
DeviceReport report_gpu(int index);
std::string why_unusable(const DeviceReport& gpu);

}  // namespace lpexplain
