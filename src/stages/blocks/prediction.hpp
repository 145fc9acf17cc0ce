#pragma once

#include <vector>

#include "stages/blocks/block.hpp"
#include "stages/blocks/column_terms.hpp"

namespace lpexplain {

/// For each column, the block of it and the columns that predict it best, if there are two or more.
///
/// A block grows by the column that explains the most of what the others have left. So a weak tie
/// between two columns is enough to start one, as each true member makes the next one plainer.
std::vector<ProposedBlock> propose_by_prediction(const ColumnTerms& terms);

}  // namespace lpexplain
