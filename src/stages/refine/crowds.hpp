#pragma once

#include <span>
#include <vector>

#include "model/contrast/combination.hpp"
#include "model/plot_evidence.hpp"

namespace lpexplain {

/// The pair scores' evidence, in the pairs that show a group of the `proposals`, or many outliers,
/// best. `columns` has the column of each feature. A pair counts only if most of its crowd is
/// explained by no single column and none of `clauses`.
std::vector<Combination> crowds_in_plots(const PairEvidence& pairs,
                                         std::span<const Grouping> proposals,
                                         const Symptoms& symptoms,
                                         std::span<const ColumnNumber> columns,
                                         std::span<const Combination> clauses);

}  // namespace lpexplain
