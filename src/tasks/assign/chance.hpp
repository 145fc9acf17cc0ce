#pragma once

#include <algorithm>

#include "lpexplain/assign.hpp"
#include "stages/judge/judge.hpp"

namespace lpexplain {

/// A row stands alone if at most this share of ordinary rows score as high in their best pair. It
/// is stricter than for outliers, as nearly all new rows are ordinary, but few controls limit it.
inline double chance_of_standing_alone(const ExplanationModel& model) {
  const auto controls = static_cast<double>(control_count(model.ordinary_values.rows()));
  return std::max(0.02, 1 / (controls + 1));
}

}  // namespace lpexplain
