#pragma once

// Rows of a frame as bytes, for a temporary file or a message. They never outlive the run.

#include <string>
#include <vector>

#include "io/frame/frame_rows.hpp"

namespace lpexplain::io {

/// Names stay behind.
std::string pack(const Slice& slice);
Frame unpack(std::string bytes);

/// A view of `frame` with only `rows`, in their order.
Frame with_rows(Frame frame, std::vector<std::size_t> rows);

}  // namespace lpexplain::io
