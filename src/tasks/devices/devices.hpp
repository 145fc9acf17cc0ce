#pragma once

#include <functional>
#include <memory>

#include "lpexplain/devices.hpp"
#include "runtime/device_choice.hpp"

namespace lpexplain {

/// A GPU that has passed `self_check`.
std::unique_ptr<Backend> open_gpu(int index);

/// As `run_on_chosen_device`, with such a GPU.
void run_on_device(const Context& context, double core_seconds,
                   const std::function<void(Backend&)>& work);

DeviceReport report_cpu(const Context& context);
DeviceReport report_gpu(int index);

}  // namespace lpexplain
