#pragma once

#include "io/bytes/bytes.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain::io {

/// Reads row numbers for a table of `table_rows`: one a line, perhaps under a heading, or a list
/// such as [3, 17].
Outliers read_row_list(Bytes bytes, RowNumber table_rows, const Context& context);

}  // namespace lpexplain::io
