#pragma once

// The CUDA module, loaded on demand. Everything here throws DeviceError, with the cause.

#include <memory>

#include "backend.hpp"

namespace lpexplain {

/// At least 1.
int count_gpus();

/// A GPU that has not been checked. The conformance suite wants the detail of a failure.
std::unique_ptr<Backend> open_unchecked_gpu(int index);

/// A GPU that has passed `self_check`.
std::unique_ptr<Backend> open_gpu(int index);

/// Runs a small job on `backend` and on the CPU, and compares the results.
void self_check(Backend& backend);

}  // namespace lpexplain
