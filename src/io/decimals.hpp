#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace lpexplain::io {

struct DecimalColumn {
  std::size_t column = 0;
  char decimal = '.';
  double* values = nullptr;  ///< With room for every row.
};

/// Reads plain decimals such as -12.345 on vector instructions, to the same bits as
/// `read_plain_number`. Any other cell gives NaN, and so may a plain one now and then.
///
/// `cells` has rows of `width`. Only the cells that are part of `text` are read.
void read_decimals(std::string_view text, std::span<const std::string_view> cells,
                   std::size_t width, std::span<const DecimalColumn> columns);

}  // namespace lpexplain::io
