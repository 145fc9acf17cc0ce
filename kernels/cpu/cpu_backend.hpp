#pragma once

#include <memory>
#include <vector>

#include "backend.hpp"

namespace lpexplain::cpu {

/// The CPU back end, on the best instruction set of this machine.
std::unique_ptr<Backend> make_backend();

/// One back end for each instruction set that this machine can run, best first.
std::vector<std::unique_ptr<Backend>> make_every_backend();

}  // namespace lpexplain::cpu
