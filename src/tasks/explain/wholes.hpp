// What holds for many outliers as a whole: their episodes, and how they differ from the other rows.
#pragma once

#include "lpexplain/explanation.hpp"
#include "stages/episodes/episodes.hpp"
#include "tasks/explain/table_sample.hpp"

namespace lpexplain {

/// None in a table without times.
Episodes episodes_in(const Table& table, const TableSample& sample, const Options& options,
                     const Context& context);

/// For each outlier, whether it is in an episode in which some column clearly changed.
std::vector<bool> in_clear_episodes(const Episodes& episodes);

/// Also tells a group that is made of episodes by what they have in common.
void add_episodes(Explanation& explanation, Episodes episodes);

/// Says so if a skipped id or date sets apart the outliers, or a group that has no sharp rule.
void add_set_aside_notes(Explanation& explanation, const Table& table, const SetAsideCells& cells,
                         const Context& context);

/// Fills Explanation::changes, if most outliers are in no clear group and yet they differ.
void add_changes(Explanation& explanation, const Table& table, const Outliers& outliers,
                 const Context& context);

}  // namespace lpexplain
