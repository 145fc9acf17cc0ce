#pragma once

#include <vector>

#include "lpexplain/options.hpp"
#include "model/scores.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// Settles each candidate, and the single group, into groups of one pair each; keeps the
/// best; adds groups for outliers that it leaves unshown, and dissolves those that another shows as
/// well.
///
/// A candidate may leave outliers in `no_group`, to be placed here. With `options.count` the result
/// has that many groups, or as many as have a pair of their own.
Grouping settle_groups(const Engine& engine, const GroupOptions& options, const Scores& scores,
                       std::vector<Grouping> candidates);

/// Candidates of 2 to `most` groups that need no clustering: each adds the pair that gains the
/// most.
std::vector<Grouping> greedy_candidates(const Scores& scores, std::size_t most);

/// Puts each outlier that is in `no_group` in the group whose own pair shows it best, if any can.
Grouping place_ungrouped(const Scores& scores, Grouping groups);

}  // namespace lpexplain
