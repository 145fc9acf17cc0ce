#pragma once

#include <bit>
#include <cstdint>

namespace lpexplain {

/// IEEE 754's 16-bit float. It has the layout of the 32-bit one, with a shorter exponent.
struct HalfFloat {
  std::uint16_t bits;

  explicit operator double() const {
    const std::uint32_t size = (bits & 0x7FFFU) << 13;
    const float value = size >= 0x0F80'0000 ? std::bit_cast<float>(size | 0x7F80'0000)
                                            : std::bit_cast<float>(size) * 0x1p112F;
    return bits >> 15 == 0 ? value : -value;
  }
};

}  // namespace lpexplain
