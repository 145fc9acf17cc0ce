#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace lpexplain::io {

/// Sets bit i of `marks` where byte i of `text` is one of `wanted`, and the bit just past the end.
void find_marks(std::string_view text, std::array<char, 3> wanted,
                std::vector<std::uint64_t>& marks);

/// Whether every byte is from 1 to 127.
bool is_plain_ascii(std::string_view text);

/// How often `wanted` occurs in `text`.
std::size_t count_bytes(std::string_view text, char wanted);

}  // namespace lpexplain::io
