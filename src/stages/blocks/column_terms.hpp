#pragma once

#include <cstddef>

#include "lpexplain/matrix.hpp"
#include "model/ordinary_model.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// A few functions of each column, whose correlations among the ordinary rows show more than
/// straight lines: the value, and whether it lies in the lowest sixth and in the highest. The terms
/// of a feature are neighbours, and the value is first. A very wide table has the values alone.
struct ColumnTerms {
  ColumnTerms(const Engine& engine, const OrdinaryModel& model);

  [[nodiscard]] std::size_t count() const { return correlations.rows(); }
  [[nodiscard]] std::size_t features() const { return count() / per_feature; }
  /// Twice the log likelihood that the best of all terms gains by chance.
  [[nodiscard]] float price() const;

  std::size_t per_feature;
  std::size_t rows;  ///< So many of the model's first rows were read.
  Matrix<float> correlations;
};

}  // namespace lpexplain
