#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "rules/philox.hpp"

namespace lpexplain {

/// Moves the one of `items` that `bits` choose to their end, and returns it. Repeated on what is
/// left, it draws without replacement.
template <class T>
T draw_one(std::span<T> items, std::uint32_t bits) {
  std::swap(items[scale_below(bits, static_cast<std::uint32_t>(items.size()))], items.back());
  return items.back();
}

/// The random numbers of one work item, one after another.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, Purpose purpose, std::uint64_t item)
      : seed_(seed), purpose_(purpose), item_(item) {}

  std::uint32_t bits() {
    if (drawn_ % 4 == 0) block_ = random_block(seed_, purpose_, item_, drawn_ / 4);
    return block_.v[drawn_++ % 4];
  }

  /// From 0 up to, but not including, 1.
  float unit() { return unit_interval(bits()); }

  /// From 0 up to, but not including, `bound`, which fits 32 bits.
  std::size_t below(std::size_t bound) {
    return scale_below(bits(), static_cast<std::uint32_t>(bound));
  }

  template <class T>
  T draw(std::span<T> items) {
    return draw_one(items, bits());
  }

 private:
  std::uint64_t seed_;
  Purpose purpose_;
  std::uint64_t item_;
  std::uint32_t drawn_ = 0;
  RandomBlock block_{};
};

/// The first numbers of a RandomStream, several times as fast as one by one.
inline void fill_with_stream(std::span<std::uint32_t> words, std::uint64_t seed, Purpose purpose,
                             std::uint64_t item) {
  const auto whole = static_cast<std::uint32_t>(words.size() / 4);
  for (std::uint32_t block = 0; block < whole; ++block) {
    const RandomBlock bits = random_block(seed, purpose, item, block);
    for (std::size_t k = 0; k < 4; ++k) words[4 * std::size_t{block} + k] = bits.v[k];
  }
  std::ranges::copy_n(random_block(seed, purpose, item, whole).v, std::ssize(words) % 4,
                      words.last(words.size() % 4).begin());
}

}  // namespace lpexplain
