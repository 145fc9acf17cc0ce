#pragma once

#include <span>
#include <vector>

#include "data/predicate.hpp"

namespace lpexplain {

/// Enough to find a part that one row in twenty has.
inline constexpr std::size_t rows_for_identities = 513;

/// A term that is about constant, as where a total is the sum or the product of its parts.
struct Identity {
  Predicate term;
  bool has_exceptions = false;  ///< Many rows keep to it exactly, and many not at all.
};

/// Among the numeric `columns`, in the rows from `first_row` on, which are in random order.
std::vector<Identity> find_identities(const ColumnViews& views,
                                      std::span<const ColumnNumber> columns, std::size_t first_row);

}  // namespace lpexplain
