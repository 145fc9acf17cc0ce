#pragma once

#include "base/number_text.hpp"

namespace lpexplain {

/// Scores are made in single precision: further digits would be noise.
inline double rounded_figure(double value) { return round_to_digits(value, 6); }

}  // namespace lpexplain
