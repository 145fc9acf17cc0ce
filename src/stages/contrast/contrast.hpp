#pragma once

#include <span>
#include <vector>

#include "model/contrast/combination.hpp"
#include "model/contrast/rule_search.hpp"

namespace lpexplain {

/// Covers the outliers with clauses on `columns`, each the best for those that are left, for as
/// long as one is beyond chance.
std::vector<Combination> cover_with_clauses(const Context& context, RuleSearch& search,
                                            const Symptoms& symptoms,
                                            std::span<const ColumnNumber> columns,
                                            std::size_t most);

}  // namespace lpexplain
