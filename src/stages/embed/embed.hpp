#pragma once

#include "base/lists.hpp"
#include "lpexplain/options.hpp"
#include "model/scores.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

struct Embedding {
  Indices pairs;                ///< Those that have a vector, ascending.
  DeviceMatrix<float> vectors;  ///< V: `pairs` x dimensions.
};

/// The pairs worth a vector: all of a few; of many, the most frequent in `top_pairs`.
Indices pairs_to_embed(const Matrix<std::int32_t>& top_pairs, std::size_t pair_total);

/// Stage 2. node2vec on the complete graph of pairs, where pairs that score `outliers` alike are
/// close.
Embedding embed_pairs(const Engine& engine, const EmbedOptions& options, const Scores& scores,
                      const Indices& outliers);

}  // namespace lpexplain
