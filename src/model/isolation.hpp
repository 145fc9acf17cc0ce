#pragma once

// What the pairs' forests and the forest over all features share.

#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "runtime/random.hpp"

namespace lpexplain {

/// c(size): the mean depth of a row in a tree of `size` rows, were it grown in full.
inline double average_depth(std::size_t size) {
  const auto others = static_cast<double>(size) - 1;
  if (size <= 2) return size == 2 ? 1 : 0;
  return 2 * (std::log(others) + std::numbers::egamma) - 2 * others / (others + 1);
}

/// ceil(log2(size))
inline int depth_limit(std::size_t size) { return static_cast<int>(std::bit_width(size - 1)); }

/// 2^(-mean depth / c(size)) = exp(this x the sum of the depths)
inline float score_exponent(std::size_t trees, std::size_t size) {
  return static_cast<float>(-std::numbers::ln2 / static_cast<double>(trees) / average_depth(size));
}

/// Deals the rows that each tree grows on from one deck, shuffled again when it runs out, so that
/// each row is used about equally often. Its random numbers serve every deck.
class Dealer {
 public:
  Dealer(std::uint64_t seed, std::size_t trees, std::size_t most_rows) : bits_(trees, most_rows) {
    parallel_blocks(trees, 25, [&](std::size_t begin, std::size_t end) {
      for (std::size_t tree = begin; tree < end; ++tree)
        fill_with_stream(bits_.row(tree), seed, Purpose::tree_rows, tree);
    });
  }

  /// Trees x as many of `rows` as each can get.
  [[nodiscard]] Matrix<std::int32_t> deal(const Indices& rows) const {
    Matrix<std::int32_t> dealt(bits_.rows(), std::min(bits_.columns(), rows.size()));
    if (rows.empty()) return dealt;
    const std::size_t size = dealt.columns();
    parallel_blocks(dealt.rows(), rows.size() / size, [&](std::size_t begin, std::size_t end) {
      Indices deck = rows;
      std::size_t undealt = deck.size();
      for (std::size_t tree = begin; tree < end; ++tree) {
        for (std::size_t k = 0; k < size; ++k) {
          dealt(tree, k) = draw_one(std::span(deck).first(undealt--), bits_(tree, k));
        }
      }
    });
    return dealt;
  }

 private:
  Matrix<std::uint32_t> bits_;
};

}  // namespace lpexplain
