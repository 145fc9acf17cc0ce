#pragma once

#include <string_view>

#include "gpu/simulator/ptx/kernel.hpp"

namespace lpexplain::simulator {

/// Reads PTX as nvcc lays it out. Any instruction, operand or directive that the interpreter does
/// not know throws a Finding, whether or not it would have run.
Program parse_ptx(std::string_view text);

}  // namespace lpexplain::simulator
