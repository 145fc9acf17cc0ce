#pragma once

#include <cstddef>
#include <vector>

#include "io/table/reader.hpp"

namespace lpexplain::io {

/// Whether `column` holds the scores from which the labels in column `label` were made. A name such
/// as Anomaly_Score settles it. One such as "score" needs a threshold to give just `outliers`, the
/// rows with that label, which ascend and may be unknown.
bool scores_the_label(const TableReader& reader, std::size_t column, std::size_t label,
                      const std::vector<RowNumber>& outliers, const Context& context);

}  // namespace lpexplain::io
