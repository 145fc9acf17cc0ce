#pragma once

// The readers' loops over every byte or cell, on vector instructions.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace lpexplain::io {

/// The lowest value, how often it occurs, and the next above it.
struct Extreme {
  double value = std::numeric_limits<double>::infinity();
  double next = std::numeric_limits<double>::infinity();
  std::int64_t count = 0;

  /// Passes over NaN.
  void add(double seen, std::int64_t times = 1) {
    if (seen < value) {
      *this = {seen, value, times};
    } else if (seen == value) {
      count += times;
    } else if (seen < next) {
      next = seen;
    }
  }
};

struct DecimalColumn {
  std::size_t column = 0;
  char decimal = '.';
  double* values = nullptr;  ///< With room for every row.
};

/// The loops, compiled for one instruction set.
struct Simd {
  const char* name;

  /// Sets bit i of `marks` where byte i of `text` is one of `wanted`, and the bit past the end.
  void (*find_marks)(std::string_view text, std::array<char, 3> wanted,
                     std::vector<std::uint64_t>& marks);

  /// Whether every byte is from 1 to 127.
  bool (*is_plain_ascii)(std::string_view text);

  std::size_t (*count_bytes)(std::string_view text, char wanted);

  /// Reads plain decimals such as -12.345 or 1.2e-05, to the same bits as `read_plain_number`. Any
  /// other cell gives NaN, and so may a plain one. `cells` has rows of `width`; only those that are
  /// part of `text` are read.
  void (*read_decimals)(std::string_view text, std::span<const std::string_view> cells,
                        std::size_t width, std::span<const DecimalColumn> columns);

  /// Of the values times `sign`.
  Extreme (*find_lowest)(std::span<const double> values, double sign);

  /// The first NaN from `from` on, or the size.
  std::size_t (*find_nan)(std::span<const double> values, std::size_t from);
};

/// For each instruction set that this machine can run, best first.
std::vector<Simd> every_simd();

inline const Simd& simd() {
  static const Simd best = every_simd().front();
  return best;
}

}  // namespace lpexplain::io
