#include "io/bytes/lines.hpp"

#include <algorithm>

#include "io/cells/simd.hpp"
#include "io/source/limits.hpp"

namespace lpexplain::io {

char find_newline(std::string_view text) {
  // A file of CRs may still have an LF inside a cell.
  return simd().count_bytes(text, '\r') > 4 * simd().count_bytes(text, '\n') ? '\r' : '\n';
}

std::string read_lines(const Bytes& text, std::uint64_t offset, RowNumber number) {
  constexpr std::size_t enough_lines = 60;
  for (std::size_t size = std::size_t{1} << 15;; size = std::min(4 * size, max_row_bytes + 1)) {
    std::string lines = text.read(offset, size);
    if (lines.size() < size) return lines;
    const char newline = find_newline(lines);
    const std::size_t count = simd().count_bytes(lines, newline);
    if (count == 0) check_row_bytes(size, number);
    if (count >= enough_lines || size > max_row_bytes) return lines.erase(lines.rfind(newline) + 1);
  }
}

void for_each_line(const Bytes& text, std::uint64_t offset,
                   const std::function<bool(std::string_view, RowNumber)>& visit) {
  for (RowNumber number = 1; offset < text.size();) {
    const std::string lines = read_lines(text, offset, number);
    const char newline = find_newline(lines);
    for (std::string_view rest = lines; !rest.empty();) {
      const std::size_t length = std::min(rest.find(newline), rest.size() - 1) + 1;
      if (!visit(rest.substr(0, length), number++)) return;
      rest.remove_prefix(length);
    }
    offset += lines.size();
  }
}

}  // namespace lpexplain::io
