#pragma once

// Random numbers keyed by (seed, purpose, work item), so that no result depends on the thread or
// the device that drew them.

#define R123_USE_SSE 0  // Philox needs none of Random123's SSE types, and their headers are slow.
#include <Random123/philox.h>

#include <cstdint>

#include "rules/portable.hpp"

namespace lpexplain {

/// Saved models replay these streams: never renumber them.
enum class Purpose : std::uint32_t {
  row_order = 1,
  tree_rows = 2,
  tree_cuts = 3,
  walks = 4,
  first_vectors = 5,
  matched_outliers = 6,
  first_eigenvectors = 7,
  detect_cuts = 9,
  generated_table = 10,
  plotted_points = 11,
  folds = 12,
  self_check = 13,
  row_shuffle = 14,
};

using RandomBlock = philox4x32_ctr_t;

/// Four random words: block number `block` of `item`'s stream.
LPX_RULE RandomBlock random_block(std::uint64_t seed, Purpose purpose, std::uint64_t item,
                                  std::uint32_t block) {
  const philox4x32_ctr_t counter = {{block, static_cast<std::uint32_t>(item),
                                     static_cast<std::uint32_t>(item >> 32U),
                                     static_cast<std::uint32_t>(purpose)}};
  const philox4x32_key_t key = {
      {static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32U)}};
  return philox4x32(counter, key);
}

/// From 0 up to, but not including, 1. Reads the top 24 bits.
LPX_RULE float unit_interval(std::uint32_t bits) {
  return static_cast<float>(bits >> 8U) * 0x1p-24F;
}

/// From 0 up to, but not including, `bound`.
LPX_RULE std::uint32_t scale_below(std::uint32_t bits, std::uint32_t bound) {
  return static_cast<std::uint32_t>((std::uint64_t{bits} * bound) >> 32U);
}

}  // namespace lpexplain
