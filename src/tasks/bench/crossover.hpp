#pragma once

#include <vector>

#include "lpexplain/bench.hpp"

namespace lpexplain {

/// How much longer a tiny job takes on the GPU the first time than the second. Libraries load and
/// start on first use, so call this before anything else runs there.
double time_first_gpu_use(const Context& context);

/// Explains ever larger tables on both devices, until the GPU wins in spite of `start_seconds`, or
/// the next table would take the search past `most_seconds`.
std::vector<Trial> race_devices(Options options, double start_seconds, double most_seconds,
                                const Context& context);

}  // namespace lpexplain
