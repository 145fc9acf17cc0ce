// What counting alone says of every pair, at a small part of the cost of one tree each.
#pragma once

#include <cstddef>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/feature_pair.hpp"
#include "model/ordinary_model.hpp"

namespace lpexplain {

/// A number for each pair, by which to rank them.
class PairTally {
 public:
  explicit PairTally(std::size_t features) : cells_(features, features) {}

  float& operator[](FeaturePair pair) { return cells_(pair.first, pair.second); }
  /// At most `count` pairs, highest first.
  [[nodiscard]] std::vector<FeaturePair> best(std::size_t count) const;

 private:
  Matrix<float> cells_;
};

/// Each of the first `outliers` of `percentiles` (features x rows) votes for the two features in
/// which it lies furthest out.
PairTally votes_for_extremes(const Matrix<float>& percentiles, std::size_t outliers);

/// Lays a grid over each pair, and gives the nats by which its fullest cell holds more of `rows`
/// than the ordinary rows there, and each of its two features alone, would have it. So it finds a
/// group in a hole, which few trees may miss. `scaled` is features x rows.
PairTally crowding_of_cells(const OrdinaryModel& model, const Matrix<float>& scaled,
                            const Indices& rows);

}  // namespace lpexplain
