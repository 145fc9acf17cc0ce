#pragma once

// Text line by line, without regard to quotes.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "io/bytes/bytes.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain::io {

/// LF, or the CR of a classic Mac file.
char find_newline(std::string_view text);

/// Some dozens of whole lines at least, however long. Line `number` starts at `offset`.
std::string read_lines(const Bytes& text, std::uint64_t offset, RowNumber number);

/// Shows `visit` each line from `offset` on, with its end, while it returns true.
void for_each_line(const Bytes& text, std::uint64_t offset,
                   const std::function<bool(std::string_view line, RowNumber number)>& visit);

}  // namespace lpexplain::io
