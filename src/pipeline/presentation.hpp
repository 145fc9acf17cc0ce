#pragma once

#include "judge/judge.hpp"
#include "lpexplain/explanation.hpp"
#include "support/engine.hpp"
#include "support/scores.hpp"

namespace lpexplain {

/// Stages 6 and 7: puts the groups in order, with their plots and verdicts, into `result`. That
/// already holds its options, features and outliers' rows and values. `controls` may be null.
void present_groups(const Engine& engine, const Scores& scores, const Controls* controls,
                    const Grouping& groups, Explanation& result);

}  // namespace lpexplain
