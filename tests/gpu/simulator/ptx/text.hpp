#pragma once

// Cutting PTX into words and numbers.

#include <charconv>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/simulator/finding.hpp"

namespace lpexplain::simulator {

using Words = std::vector<std::string_view>;

/// Leaves out empty words.
inline Words split(std::string_view text, std::string_view separators) {
  Words words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

/// The bits of 12, -12, 0xCU, 0f41400000 or 0d4028000000000000.
inline std::uint64_t parse_number(std::string_view text) {
  if (text.starts_with('-')) return 0 - parse_number(text.substr(1));
  std::string_view digits = text.substr(0, text.find('U'));
  const bool hexadecimal =
      digits.starts_with("0x") || digits.starts_with("0f") || digits.starts_with("0d");
  if (hexadecimal) digits.remove_prefix(2);
  std::uint64_t bits = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), bits, hexadecimal ? 16 : 10);
  if (error != std::errc() || end != digits.end()) {
    throw Finding("unsupported", "the number {}", text);
  }
  return bits;
}

}  // namespace lpexplain::simulator
