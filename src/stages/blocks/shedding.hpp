#pragma once

#include <span>
#include <vector>

#include "stages/blocks/block_meter.hpp"

namespace lpexplain {

/// For each of the `queries`, the columns of its block that it cannot do without; none if it is in
/// no probe. It sheds the column that it misses least, while it stays its `least_distances` away.
std::vector<FeatureSet> shed_columns(const BlockMeter& meter, View<const float> queries,
                                     std::vector<BlockProbe> probes,
                                     std::span<const float> least_distances);

}  // namespace lpexplain
