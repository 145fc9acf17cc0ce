#pragma once

// A header's names, each over its own column.

#include <span>
#include <string>
#include <vector>

#include "io/csv/header.hpp"
#include "io/csv/layout.hpp"

namespace lpexplain::io {

/// Fills in the names of `layout`. Throws InputError if it is not plain which column each names.
void take_names(const HeadRow& header, std::vector<std::string> names,
                std::span<const HeadRow> data, const FormatOptions& options, Layout& layout);

/// How pandas gets each column of a file whose header has several levels, once `read_csv` is told
/// their lines.
std::vector<std::string> pandas_levels(std::span<const HeadRow> rows, const Heading& heading);

}  // namespace lpexplain::io
