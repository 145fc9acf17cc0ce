#include "io/source/limits.hpp"

#include "io/source/message.hpp"

namespace lpexplain::io {

void check_columns(std::uint64_t columns) {
  if (columns > max_columns) refuse("it has more than the limit of {} columns", max_columns);
}

void check_unpacked(std::uint64_t packed, std::uint64_t unpacked) {
  if (unpacked > free_unpacked_bytes && unpacked / max_unpack_ratio > packed) {
    refuse("it unpacks past the limit: over {} MiB and over {} times its size; save it unpacked",
           free_unpacked_bytes >> 20, max_unpack_ratio);
  }
}

void check_row_bytes(std::size_t bytes, std::int64_t line) {
  if (bytes > max_row_bytes) {
    refuse("line {} is longer than the limit of {} MiB", line, max_row_bytes >> 20);
  }
}

}  // namespace lpexplain::io
