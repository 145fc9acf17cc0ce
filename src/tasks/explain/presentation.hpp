#pragma once

#include "lpexplain/explanation.hpp"
#include "model/scores.hpp"
#include "runtime/engine.hpp"
#include "stages/judge/judge.hpp"

namespace lpexplain {

/// All that stage 1 found.
struct Scored {
  const Scores& scores;
  const Percentiles& percentiles;
  const Controls* controls;  ///< Null with too few ordinary rows.
};

/// Stages 6 and 7: puts the groups in order, with their plots and verdicts, into `result`. That
/// already holds its options, features and outliers' rows and values.
void present_groups(const Engine& engine, const Scored& scored, const Grouping& groups,
                    Explanation& result);

}  // namespace lpexplain
