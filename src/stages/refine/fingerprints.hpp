#pragma once

#include <span>

#include "model/contrast/combination.hpp"

namespace lpexplain {

/// Outliers x kinds of evidence, each row of length 1: the way in which it is odd, whatever the
/// degree. A row with no evidence points along an axis of its own, so that such rows lie together.
///
/// Only the symptoms in `columns` count. Without `sides`, high and low are one.
Matrix<float> make_fingerprints(const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                                std::span<const Combination> combinations, bool sides);

}  // namespace lpexplain
