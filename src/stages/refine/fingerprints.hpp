#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/contrast/combination.hpp"
#include "model/scores.hpp"

namespace lpexplain {

/// Each outlier's evidence, as a point with an axis for each kind. A row with no evidence lies
/// along an axis of its own, so that such rows lie together.
struct Fingerprints {
  Matrix<float> directions;    ///< Outliers x axes, of length 1: the way in which each is odd.
  std::vector<float> lengths;  ///< How odd.
};

/// In nats: how rare a value is, as far as the other outliers bear it out.
inline float borne_out(const Symptom& symptom) {
  return std::min(log_contrast(0.25F, symptom.share), 2 * symptom.contrast);
}

/// Only the symptoms in `columns` count. Without `sides`, high and low are one.
Fingerprints make_fingerprints(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                               std::span<const Combination> combinations, bool sides);

/// For each group, whether something speaks plainly of most of its members.
std::vector<bool> have_evidence(const Fingerprints& prints, const Grouping& groups);

}  // namespace lpexplain
