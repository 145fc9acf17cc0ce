#pragma once

#include <chrono>

#include "lpexplain/context.hpp"

namespace lpexplain {

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// `context` on another kind of device, without the hooks that would report each run.
inline Context quietly_on(Device::Kind kind, Context context) {
  context.device.kind = kind;
  context.on_timing = nullptr;
  context.on_notice = nullptr;
  return context;
}

}  // namespace lpexplain
