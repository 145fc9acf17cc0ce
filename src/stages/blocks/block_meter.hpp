#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/lists.hpp"
#include "runtime/engine.hpp"
#include "stages/blocks/block.hpp"

namespace lpexplain {

/// A block, with how its columns vary together among the ordinary rows.
struct BlockShape {
  FeatureSet features;
  Matrix<float> covariances;

  [[nodiscard]] BlockShape without(std::size_t position) const;
};

/// Some rows, to be measured in a block.
struct BlockProbe {
  BlockShape shape;
  Indices rows;
};

/// Measures how far rows lie from their nearest ordinary rows in a block.
///
/// The unit is the ordinary rows' deviation in each direction, as Mahalanobis has it. So a small
/// step off a tight law counts as a long way, and no row comes nearer when a column is added.
class BlockMeter {
 public:
  /// `sample` is features x ordinary rows, on the host. Both arguments' data must outlive this.
  BlockMeter(const Engine& engine, View<const float> sample);

  [[nodiscard]] BlockShape shape_of(FeatureSet features) const;

  /// For each row of each probe in turn; every probe has some. `queries` is features x rows, on the
  /// back end. A row that lacks one of a block's values is `unscored` there.
  [[nodiscard]] std::vector<float> distances(View<const float> queries,
                                             std::span<const BlockProbe> probes) const;

 private:
  const Engine& engine_;
  View<const float> host_sample_;
  DeviceMatrix<float> sample_;
};

}  // namespace lpexplain
