#pragma once

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>

#include "base/host_memory.hpp"

namespace lpexplain::io {

/// A fixed amount of memory for parsed values, handed out until it is gone. Only what is written
/// to takes up room.
class ValueArena {
 public:
  explicit ValueArena(std::size_t huge_pages)
      : values_(static_cast<double*>(allocate_huge_pages(huge_pages)), std::free),
        capacity_(values_ ? huge_pages * huge_page / sizeof(double) : 0) {}

  /// Null if there is no room. Safe on any thread.
  double* take(std::size_t count) {
    const std::size_t start = used_.fetch_add(count);
    return start + count <= capacity_ ? values_.get() + start : nullptr;
  }

 private:
  std::unique_ptr<double, void (*)(void*)> values_;
  std::size_t capacity_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace lpexplain::io
