#pragma once

#include <span>

#include "lpexplain/options.hpp"
#include "model/scores.hpp"
#include "stages/refine/fingerprints.hpp"

namespace lpexplain {

/// A group costs as much as naming so many of the outliers.
inline constexpr std::size_t rows_per_group = 6;

/// Stage 5. The grouping that describes `fingerprints` most briefly: a group earns its place if its
/// members' likeness saves more than it costs to name the group, and to say which rows are in it.
///
/// The search starts from one group, and from the best of `proposals`, which may leave outliers in
/// `no_group`. With `options.count` there are that many groups, or as many as differ at all.
Grouping refine_groups(const Engine& engine, const GroupOptions& options,
                       const Fingerprints& fingerprints, std::span<const Grouping> proposals);

}  // namespace lpexplain
