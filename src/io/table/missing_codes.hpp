#pragma once

#include <span>
#include <vector>

#include "io/table/reader.hpp"

namespace lpexplain::io {

/// Warns of each number, such as -999, that looks like a logger's code for "no reading". Left in,
/// such a code turns every outage into a group of outliers.
std::vector<Note> find_missing_codes(const TableReader& reader, std::span<const Field> features,
                                     const Context& context);

}  // namespace lpexplain::io
