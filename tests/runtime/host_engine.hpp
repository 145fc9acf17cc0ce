#pragma once

#include "cpu/cpu_backend.hpp"
#include "runtime/engine.hpp"

namespace lpexplain::test {

/// On the CPU, with no hooks and the seed 0.
inline const Engine& host_engine() {
  static const auto backend = cpu::make_backend();
  static const Context context;
  static const Engine engine{*backend, context};
  return engine;
}

}  // namespace lpexplain::test
