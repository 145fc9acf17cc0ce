#include "base/threads.hpp"

#include <gmock/gmock.h>

#include <stdexcept>
#include <thread>
#include <vector>

namespace lpexplain::test {
namespace {

TEST(Threads, WorkRunsOnTheCallersThreadWithAsManyAsAskedFor) {
  const std::thread::id caller = std::this_thread::get_id();
  for (const int threads : {1, 5}) {
    std::size_t found = 0;
    with_threads(threads, [&] {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      found = thread_count();
    });
    EXPECT_EQ(found, threads);
  }
}

TEST(Threads, BlocksAreTheSameAtAnyThreadCount) {
  for (const int threads : {1, 3}) {
    std::vector<std::size_t> ends(10);
    with_threads(threads, [&] {
      parallel_blocks(10, 4, [&](std::size_t begin, std::size_t end) { ends.at(begin) += end; });
    });
    EXPECT_THAT(ends, testing::ElementsAre(4, 0, 0, 0, 8, 0, 0, 0, 10, 0));
  }
}

TEST(Threads, AnErrorInALoopReachesTheCaller) {
  const auto fail_once = [](std::size_t index) {
    if (index == 77) throw std::range_error("77");
  };
  EXPECT_THROW(with_threads(3, [&] { parallel_for(100, fail_once); }), std::range_error);
}

}  // namespace
}  // namespace lpexplain::test
