#pragma once

#include <span>
#include <vector>

#include "stages/rules/causes.hpp"
#include "tasks/explain/evidence.hpp"
#include "tasks/explain/plots.hpp"

namespace lpexplain {

/// A row is clear if its plot, its block or its group's rule says so, and a group if half its rows
/// are. A rare place that holds just its share of the outliers explains none of them.
std::vector<bool> add_verdicts(JudgedOutliers& judged, const JudgedPlots* plots);

/// Joins the groups that a reader could not tell apart: those in which nothing stands out, and,
/// given a `contrast`, those that their rules show to be kin. Returns whether any were joined.
bool join_alike(Grouping& groups, std::span<const JudgedGroup> judged, const Contrast* contrast);

/// The order of the ids: clear groups first, then the largest.
Indices listing_order(const std::vector<JudgedGroup>& groups);

}  // namespace lpexplain
