#pragma once

// The CUDA module, loaded on demand. Everything here throws DeviceError, with the cause.

#include <memory>

#include "backend.hpp"

namespace lpexplain {

/// At least 1.
int count_gpus();

/// A GPU that has not been checked. The conformance suite wants the detail of a failure.
std::unique_ptr<Backend> open_unchecked_gpu(int index);

}  // namespace lpexplain
