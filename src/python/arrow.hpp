#pragma once

// Arrow's C data and stream interfaces, whose layouts its specification fixes for good.

#include <cstdint>
#include <memory>
#include <optional>

#include "lpexplain/frame.hpp"

namespace lpexplain::python {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// Takes `array` over.
FrameColumn arrow_column(const ArrowSchema& schema, ArrowArray& array);

/// Takes `stream` over. It gives at least one frame, if only an empty one.
FrameStream arrow_frames(ArrowArrayStream& stream);

}  // namespace lpexplain::python
