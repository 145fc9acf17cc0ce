#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace lpexplain {

/// Runs `work` on the calling thread, with `threads` threads (0: every core) for its parallel
/// loops.
void with_threads(int threads, const std::function<void()>& work);

/// How many threads a parallel loop would get here.
std::size_t thread_count();

/// Calls `body` once for each index below `count`, in any order. Results must not depend on the
/// order.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Cuts [0, count) into blocks of `block` items, the same at any thread count.
void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t begin, std::size_t end)>& body);

/// Runs `here` on the calling thread, and `beside` on any. It returns or throws only once both have
/// ended, and sets `abandoned` as soon as `here` has thrown.
void side_by_side(const std::function<void()>& here, const std::function<void()>& beside,
                  std::atomic<bool>& abandoned);

}  // namespace lpexplain
