#pragma once

#include <vector>

#include "model/ordinary_model.hpp"
#include "stages/blocks/block.hpp"
#include "stages/blocks/column_terms.hpp"

namespace lpexplain {

/// For each column, the best block that starts with it, in which no two columns are correlated, but
/// an odd number of them, or an even one, is high too often: as when one is the product of the
/// others' signs, or their sum round a clock.
///
/// No part of such a block hints at it, so every set is tried, of the widths at which there are
/// not too many: five of up to 32 columns, four of up to 50, and three of up to 116.
std::vector<ProposedBlock> propose_by_parity(const OrdinaryModel& model, const ColumnTerms& terms);

}  // namespace lpexplain
