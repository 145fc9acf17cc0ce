#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/contrast/combination.hpp"
#include "model/contrast/rule_search.hpp"

namespace lpexplain {

/// Covers the outliers with clauses on `columns`, each the best for those that are left, for as
/// long as one is beyond chance.
///
/// A group in a hole of two columns stands out in neither, so the search may pass it by. It is then
/// led to the `best_pairs` that several of the outliers left have. That list may be empty.
std::vector<Combination> cover_with_clauses(const Context& context, RuleSearch& search,
                                            const Symptoms& symptoms,
                                            std::span<const ColumnNumber> columns,
                                            std::span<const std::optional<ColumnPair>> best_pairs,
                                            std::size_t most);

}  // namespace lpexplain
