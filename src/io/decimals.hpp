#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace lpexplain::io {

/// Reads a column of plain decimals such as -12.345 on vector instructions, to the same bits as
/// `read_plain_number`. Any other cell gives NaN, and so may a plain one now and then.
///
/// The cells lie `step` apart. Only those that are part of `text` are read.
void read_decimals(std::string_view text, const std::string_view* cells, std::size_t step,
                   char decimal, std::span<double> values);

}  // namespace lpexplain::io
