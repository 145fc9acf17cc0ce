#pragma once

// A table's first or last row may be the sum of all the others, under any name or none.

#include "io/source/source.hpp"
#include "lpexplain/context.hpp"

namespace lpexplain::io {

/// Lines of the file; 0 where there is no such row.
struct SumRows {
  RowNumber first = 0;
  RowNumber last = 0;
  RowNumber above_last = 0;  ///< The row of data that then ends the table.
};

/// `source` is text. It is read only as far as its rows could still add up, which is seldom far.
SumRows find_sum_rows(const Source& source, char decimal, const Context& context);

}  // namespace lpexplain::io
