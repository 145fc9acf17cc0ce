#pragma once

// The readers' loops over every byte or cell, on vector instructions.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data/column_profile.hpp"

namespace lpexplain::io {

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

  /// Whether no value has a fraction.
  bool (*are_whole)(std::span<const double> values);

  /// The first NaN from `from` on, or the size.
  std::size_t (*find_nan)(std::span<const double> values, std::size_t from);
};

/// For each instruction set that this machine can run, best first.
std::vector<Simd> every_simd();

inline const Simd& simd() {
  static const Simd best = every_simd().front();
  return best;
}

/// Puts `value_of(position)` in place of each NaN.
template <class ValueOf>
void replace_nans(std::span<double> values, const ValueOf& value_of) {
  const auto find_nan = simd().find_nan;
  for (std::size_t at = find_nan(values, 0); at < values.size(); at = find_nan(values, at)) {
    for (; at < values.size() && std::isnan(values[at]); ++at) values[at] = value_of(at);
  }
}

}  // namespace lpexplain::io
