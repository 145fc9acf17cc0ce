#pragma once

// The stages' results in the form that callers get: on the host, with NaN for what is not there.

#include <algorithm>
#include <cmath>

#include "model/scores.hpp"
#include "runtime/engine.hpp"
#include "stages/embed/embed.hpp"

namespace lpexplain {

inline Matrix<float> scaled_scores(const Engine& engine, const Scores& scores) {
  Matrix<float> cells = engine.download(scores.matrix());
  for (float& cell : cells.cells()) cell = cell == unscored ? NAN : scores.scaled(cell);
  return cells;
}

inline Matrix<std::int32_t> pair_matrix(const std::vector<FeaturePair>& pairs) {
  Matrix<std::int32_t> features(pairs.size(), 2);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    features(k, 0) = static_cast<std::int32_t>(pairs[k].first);
    features(k, 1) = static_cast<std::int32_t>(pairs[k].second);
  }
  return features;
}

inline Matrix<float> vectors_of_all_pairs(const Engine& engine, const Embedding& embedding,
                                          std::size_t pairs) {
  const Matrix<float> known = engine.download(embedding.vectors);
  Matrix<float> vectors(pairs, known.columns(), NAN);
  for (std::size_t k = 0; k < known.rows(); ++k) {
    std::ranges::copy(known.row(k), vectors.row(embedding.pairs[k]).begin());
  }
  return vectors;
}

}  // namespace lpexplain
