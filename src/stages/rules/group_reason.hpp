// Reasons as far as a sample of the ordinary rows can take them: their rules lack the count of
// ordinary matches.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "data/predicate.hpp"
#include "lpexplain/explanation.hpp"

namespace lpexplain {

inline bool can_have_rule(const Group& group) {
  return group.clear == true && !group.plots.empty();
}

/// If it has a rule, its text is only the words that lead up to that. `usual`: most members have a
/// usual value in both columns of the first plot.
GroupReason draft_group_reason(const Explanation& explanation, const Group& group,
                               const FeatureColumns& members, const FeatureColumns& ordinary,
                               bool usual);

std::optional<Rule> draft_headline_rule(const Explanation& explanation,
                                        std::span<const std::size_t> features,
                                        const FeatureColumns& outliers,
                                        const FeatureColumns& ordinary);

}  // namespace lpexplain
