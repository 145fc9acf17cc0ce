#pragma once

#include <map>
#include <vector>

#include "lpexplain/feature_pair.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct EdgeRow {
  RowNumber row = 0;
  double first = 0;  ///< Its values in the pair's two features.
  double second = 0;
};

/// For each plot, the ordinary rows that lie where the explanation's sample has none. Without them,
/// the outliers of a large table would look more alone than they are.
using SparseEdge = std::map<FeaturePair, std::vector<EdgeRow>>;

}  // namespace lpexplain
