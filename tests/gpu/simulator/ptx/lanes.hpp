#pragma once

// The interpreter runs each instruction for a whole warp at once, in loops that the compiler can
// turn into vector code.

#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

namespace lpexplain::simulator {

inline constexpr unsigned warp_size = 32;

/// Bit k stands for lane k.
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

/// A table, as SSE2 cannot shift each element by a count of its own.
inline constexpr std::array<LaneMask, warp_size> lane_bit = [] {
  std::array<LaneMask, warp_size> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = 1U << lane;
  return bits;
}();

inline unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

template <class Body>
void for_each_lane(LaneMask lanes, const Body& body) {
  for (; lanes != 0; lanes &= lanes - 1) body(first_lane(lanes));
}

/// Signed integers are extended by their sign.
template <class T>
std::uint64_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<std::uint64_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

/// One PTX register of any type, for every lane. The halves lie apart, so that the instructions on
/// 32 bits, which are most, touch only `low`.
struct alignas(64) Register {
  using Words = std::array<std::uint32_t, warp_size>;
  Words low, high;

  template <class T>
  [[nodiscard]] T get(unsigned lane) const {
    if constexpr (sizeof(T) == 8) {
      return std::bit_cast<T>(std::uint64_t{high[lane]} << 32U | low[lane]);
    } else if constexpr (sizeof(T) == 4) {
      return std::bit_cast<T>(low[lane]);
    } else {
      return static_cast<T>(low[lane]);
    }
  }

  template <class T>
  void set(unsigned lane, T value) {
    low[lane] = static_cast<std::uint32_t>(to_bits(value));
    if constexpr (sizeof(T) == 8) high[lane] = static_cast<std::uint32_t>(to_bits(value) >> 32U);
  }

  /// Sets each of `lanes` to `value_of(lane)`. That is called for every lane, so it must be safe on
  /// any input. It may read this register.
  template <class ValueOf>
  void assign(LaneMask lanes, const ValueOf& value_of) {
    Register fresh;
    for (unsigned lane = 0; lane < warp_size; ++lane) fresh.set(lane, value_of(lane));
    blend(lanes, fresh.low, low);
    if constexpr (sizeof(value_of(0)) == 8) blend(lanes, fresh.high, high);
  }

  [[nodiscard]] LaneMask lanes_equal_to(std::uint32_t word) const {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      lanes |= lane_bit[lane] & ones_if(low[lane] == word);
    }
    return lanes;
  }

  [[nodiscard]] LaneMask true_lanes() const { return ~lanes_equal_to(0); }

 private:
  static std::uint32_t ones_if(bool condition) { return condition ? ~0U : 0U; }

  static void blend(LaneMask lanes, const Words& from, Words& to) {
    if (lanes == all_lanes) {
      to = from;
      return;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      to[lane] ^= (to[lane] ^ from[lane]) & ones_if((lanes & lane_bit[lane]) != 0);
    }
  }
};

}  // namespace lpexplain::simulator
