#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "data/predicate.hpp"
#include "lpexplain/explanation.hpp"

namespace lpexplain {

/// The simplest rule on `pair` that covers at least 60% of `members` and at most a tenth of
/// `ordinary`. Empty if there is none.
std::vector<Clause> find_group_rule(FeaturePair pair, const FeatureColumns& members,
                                    const FeatureColumns& ordinary);

/// The best single threshold on one of `features` that covers at least 90% of `outliers` and at
/// most a tenth of `ordinary`. Empty if there is none.
std::vector<Clause> find_headline_rule(std::span<const std::size_t> features,
                                       const FeatureColumns& outliers,
                                       const FeatureColumns& ordinary);

}  // namespace lpexplain
