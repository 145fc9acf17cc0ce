#pragma once

#include <cstddef>

#include "base/lists.hpp"
#include "lpexplain/options.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

/// Past this many outliers, a sample is matched and clustered, and the rest are placed afterwards.
inline constexpr std::size_t most_matched_outliers = 4096;

/// Solving equal lists once takes a second matrix and a pass to spread it, so it is done only if at
/// most this share of the lists differ.
inline constexpr double most_distinct_share = 2.0 / 3;

/// Those of `outliers` to match: all, or a seeded sample. Both lists ascend.
Indices outliers_to_match(const MatchOptions& options, Indices outliers, std::uint64_t seed);

struct Similarity {
  DeviceMatrix<float> matrix;  ///< S: lists x lists.
  std::size_t distinct = 0;    ///< How many of the lists differ.
};

/// Stage 3. The weight of the best matching between every two of `lists` (outliers x ranks).
/// `vectors` has a row for each of `embedded`, which ascend.
Similarity match_outliers(const Engine& engine, const MatchOptions& options,
                          const Matrix<std::int32_t>& lists, const Indices& embedded,
                          View<const float> vectors);

}  // namespace lpexplain
