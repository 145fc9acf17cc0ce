#include "base/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <exception>
#include <optional>

#include "base/control_groups.hpp"

namespace lpexplain {

void with_threads(int threads, const std::function<void()>& work) {
  // TBB heeds the cores that a process may run on, but not a quota of their time.
  static const std::optional<std::size_t> quota = cores_of_group();
  if (threads <= 0 && quota && *quota < thread_count()) threads = static_cast<int>(*quota);
  if (threads <= 0 || threads == tbb::this_task_arena::max_concurrency()) {
    work();
    return;
  }
  // An arena alone never gets more threads than cores.
  std::optional<tbb::global_control> allowance;
  if (threads > tbb::info::default_concurrency()) {
    allowance.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  tbb::task_arena(threads).execute(work);
}

std::size_t thread_count() {
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) {
    body(0);
    return;
  }
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) { body(index); });
}

void parallel_blocks(std::size_t count, std::size_t block,
                     const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for((count + block - 1) / block, [&](std::size_t index) {
    body(index * block, std::min(count, (index + 1) * block));
  });
}

void side_by_side(const std::function<void()>& here, const std::function<void()>& beside,
                  std::atomic<bool>& abandoned) {
  // Unwinding would cancel the group, and `beside` would go on from loops that were cut short.
  std::exception_ptr failure_here, failure_beside;
  const auto failure_of = [](const std::function<void()>& job) {
    try {
      job();
      return std::exception_ptr();
    } catch (...) {
      return std::current_exception();
    }
  };
  tbb::task_group group;
  group.run([&] { failure_beside = failure_of(beside); });
  failure_here = failure_of(here);
  abandoned = failure_here != nullptr;
  group.wait();
  if (failure_here) std::rethrow_exception(failure_here);
  if (failure_beside) std::rethrow_exception(failure_beside);
}

}  // namespace lpexplain
