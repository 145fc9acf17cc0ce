#pragma once

#include <cstddef>
#include <functional>

#include "lpexplain/context.hpp"

namespace lpexplain::io {

/// Runs `work` for each index below `count`, `round` indices at a time and in parallel. After each
/// round it runs `gather` on the calling thread, and lets the caller stop. If several indices
/// throw, the lowest wins, so that a file's first fault is the one reported.
void in_rounds(const Context& context, std::size_t count, std::size_t round,
               const std::function<void(std::size_t index)>& work,
               const std::function<void(std::size_t begin, std::size_t end)>& gather = {});

}  // namespace lpexplain::io
