#pragma once

// What the readers refuse. docs/input.md states the same figures.

#include <cstddef>
#include <cstdint>

namespace lpexplain::io {

constexpr std::size_t max_columns = 100'000;
/// Of a row of text, and so of a cell.
constexpr std::size_t max_row_bytes = std::size_t{16} << 20;

/// Packed data may always grow to this size. Beyond it, only by `max_unpack_ratio`.
constexpr std::uint64_t free_unpacked_bytes = std::uint64_t{256} << 20;
constexpr std::uint64_t max_unpack_ratio = 200;

/// Throws InputError past `max_columns`.
void check_columns(std::uint64_t columns);

/// Throws InputError if `packed` bytes may not grow to `unpacked`.
void check_unpacked(std::uint64_t packed, std::uint64_t unpacked);

/// Throws InputError past `max_row_bytes`.
void check_row_bytes(std::size_t bytes, std::int64_t line);

}  // namespace lpexplain::io
