#pragma once

#include "backend.hpp"

namespace lpexplain {

/// Runs a small job on `backend` and on the CPU. Throws DeviceError if the results differ.
void self_check(Backend& backend);

}  // namespace lpexplain
