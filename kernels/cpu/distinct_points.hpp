#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu/scratch.hpp"

namespace lpexplain::cpu {

/// Some points in a plane, each kept once. Counts, flags and rates repeat so much that most of a
/// forest's queries would take a path that another has taken.
class DistinctPoints {
 public:
  /// It gives up, and keeps none, unless about a quarter of the points are repeats.
  DistinctPoints(const float* xs, const float* ys, std::size_t count)
      : points_(2, count), places_(1, count) {
    constexpr std::size_t trial = 128;
    if (count < 2 * trial || !gather(xs, ys, trial, count / trial, trial - trial / 8) ||
        !gather(xs, ys, count, 1, count - count / 4))
      size_ = 0;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const float* xs() const { return points_.row(0); }
  [[nodiscard]] const float* ys() const { return points_.row(1); }
  /// Where the `k`-th of the points given is kept.
  [[nodiscard]] std::size_t place_of(std::size_t k) const { return places_.data[k]; }

 private:
  static std::uint64_t key_of(float x, float y) {
    return std::uint64_t{std::bit_cast<std::uint32_t>(x)} << 32 | std::bit_cast<std::uint32_t>(y);
  }

  /// Takes `count` points, `step` apart. False if over `most` of them differ.
  bool gather(const float* xs, const float* ys, std::size_t count, std::size_t step,
              std::size_t most) {
    // A hash table that forgets on a collision: a point that is kept twice does no harm.
    const int bits = static_cast<int>(std::bit_width(count));
    std::vector<std::uint32_t> last_seen(std::size_t{1} << bits);
    float* const kept_xs = points_.row(0);
    float* const kept_ys = points_.row(1);
    std::uint32_t kept = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const float x = kept_xs[kept] = xs[k * step], y = kept_ys[kept] = ys[k * step];
      const std::uint64_t key = key_of(x, y);
      std::uint32_t& place = last_seen[key * 0x9E3779B97F4A7C15 >> (64 - bits)];
      place = key_of(kept_xs[place], kept_ys[place]) == key ? place : kept;
      places_.data[k] = place;
      kept += place == kept ? 1 : 0;
    }
    size_ = kept;
    std::fill(kept_xs + kept, kept_xs + round_up(kept, row_alignment), 0.0F);
    std::fill(kept_ys + kept, kept_ys + round_up(kept, row_alignment), 0.0F);
    return kept <= most;
  }

  Scratch<float> points_;
  Scratch<std::uint32_t> places_;
  std::size_t size_ = 0;
};

}  // namespace lpexplain::cpu
