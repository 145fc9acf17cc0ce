#pragma once

#include <cstddef>
#include <cstdint>

#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// Trees x nodes in heap order: the bits that choose each cut.
///
/// In any one tree they are independent and uniform. Across the trees they are spread evenly, which
/// about halves the variance of a score, and all pairs share them, so that pairs differ by their
/// data and not by luck.
Matrix<std::uint32_t> draw_cuts(std::uint64_t seed, std::size_t trees, std::size_t sample);

}  // namespace lpexplain
