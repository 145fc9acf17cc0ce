#pragma once

#include <optional>
#include <span>

#include "model/contrast/conditions.hpp"

namespace lpexplain {

/// The best limit among `rows` on a sum, difference, product or ratio of all of `columns`: three,
/// or two of which one is squared. Empty if each lets in over `most_faults` to keep most of
/// `seeds`.
std::optional<Condition> fit_three_columns(const ContrastTable& table,
                                           std::span<const ColumnNumber> columns,
                                           const RowLists& rows, const Indices& seeds,
                                           std::size_t most_faults, const Contest& contest);

}  // namespace lpexplain
