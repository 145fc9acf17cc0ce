#pragma once

#include <cstddef>
#include <vector>

#include "base/lists.hpp"
#include "model/ordinary_model.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// The fewest columns in which one row lies far from the ordinary rows.
struct BlockFinding {
  std::vector<std::size_t> features;  ///< Positions in the model, ascending. Empty: none.
  float strength = 0;  ///< How far the row lies at its farthest, with the bar for `clear` at 1.
  bool clear = false;  ///< At most one ordinary row in a hundred gets as far, in any block.

  bool operator==(const BlockFinding&) const = default;
};

/// A finding for each of `wanted`, which are positions in `scaled_outliers` (features x outliers).
/// No row's finding depends on the other rows. The model must have its spreads.
///
/// The ordinary rows propose blocks of three to five columns that depend on each other. A row goes
/// to the block in which it is farthest from its neighbours, and sheds the columns that it can do
/// without. It gets columns if one ordinary row in twenty would; without controls none does.
std::vector<BlockFinding> find_block_causes(const Engine& engine, const OrdinaryModel& model,
                                            const Matrix<float>& scaled_outliers,
                                            const Indices& wanted);

}  // namespace lpexplain
