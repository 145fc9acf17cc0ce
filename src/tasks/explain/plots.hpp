#pragma once

#include "stages/judge/judge.hpp"
#include "tasks/explain/findings.hpp"
#include "tasks/explain/proposals.hpp"

namespace lpexplain {

/// The results of stages 6 and 7 for some groups.
struct JudgedPlots {
  ChosenPlots chosen;
  Verdicts verdicts;
};

/// `weighed`: under the caller's theta, which goes by the groups' ids.
JudgedPlots select_and_judge(const Engine& engine, const Options& options,
                             const PairEvidence& pairs, const Grouping& groups, bool weighed);

/// The findings about plots, with those under other budgets beside them, and those that serve all
/// outliers together.
Findings list_plots(const Engine& engine, const Options& options, const PairEvidence& pairs,
                    const Grouping& groups, const ChosenPlots& chosen, Proposals proposals);

}  // namespace lpexplain
