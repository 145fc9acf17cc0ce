#pragma once

#include <optional>

#include "model/contrast/conditions.hpp"

namespace lpexplain {

/// The straight limit on `pair`, of any slope, that best parts `rows`. The usual trend of two
/// columns need not have the slope of a law on them, as when their units differ. `seeds` are
/// members that such a limit should keep. Its slope and limit are as round as the rows allow.
std::optional<Condition> fit_sloped_limit(const ContrastTable& table, ColumnPair pair,
                                          const RowLists& rows, const Indices& seeds,
                                          const Contest& contest);

}  // namespace lpexplain
