#pragma once

// Frames as the readers' blocks, so that the readers' rules apply to them.

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "io/source/source.hpp"
#include "lpexplain/frame.hpp"

namespace lpexplain::io {

/// Some consecutive rows of a frame.
struct Slice {
  std::shared_ptr<const Frame> frame;
  std::size_t first = 0;
  std::size_t rows = 0;
};

/// Slices whose values fit a core's cache.
std::vector<Slice> slice_up(Frame frame);

void fill_block(Slice slice, Block& block);
/// All of `frame` as one block.
Block as_block(Frame frame);

/// Throws InputError past the limit on columns.
SourceInfo describe_columns(const Frame& frame);
/// Throws InputError unless `frame` has the columns of `info`.
void require_same_columns(const SourceInfo& info, const Frame& frame);

/// Checks the options, and has refusals by `read` name their subject as a file's do.
Dataset read_as_table(const ReadOptions& options, const Context& context,
                      const std::function<Dataset()>& read);

}  // namespace lpexplain::io
