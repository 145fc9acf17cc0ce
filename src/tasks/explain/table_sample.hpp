#pragma once

#include <vector>

#include "data/row_sample.hpp"
#include "data/set_aside_source.hpp"
#include "data/usable_columns.hpp"
#include "stages/episodes/episodes.hpp"

namespace lpexplain {

/// All that `explain` reads of a table before the stages.
struct TableSample {
  std::vector<RowNumber> rows;  ///< The outliers', ascending.
  RowDetails details;
  RowSample values;
  UsableColumns usable;
  SetAsideCells set_aside;
  std::vector<Flag> flags;  ///< Outliers::flags, of those among `rows`.
  Episodes episodes;
};

}  // namespace lpexplain
