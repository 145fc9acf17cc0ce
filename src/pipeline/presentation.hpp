#pragma once

#include "judge/judge.hpp"
#include "lpexplain/explanation.hpp"
#include "support/engine.hpp"
#include "support/scores.hpp"

namespace lpexplain {

/// All that stage 1 found.
struct Scored {
  const Scores& scores;
  const Standings& standings;
  const Controls* controls;  ///< Null with too few ordinary rows.
};

/// Stages 6 and 7: puts the groups in order, with their plots and verdicts, into `result`. That
/// already holds its options, features and outliers' rows and values.
void present_groups(const Engine& engine, const Scored& scored, const Grouping& groups,
                    Explanation& result);

}  // namespace lpexplain
