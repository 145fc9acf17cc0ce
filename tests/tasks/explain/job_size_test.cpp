#include "tasks/explain/job_size.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "lpexplain/error.hpp"
#include "runtime/host_engine.hpp"

namespace lpexplain::test {
namespace {

TEST(Screening, StartsAtEighteenColumnsUnlessExactOrAsPublished) {
  const Options defaults, exact{.match = {.exact = true}}, paper{.method = Method::paper};
  EXPECT_FALSE((JobSize{defaults, 10'000, 17, 100}.screens()));
  EXPECT_TRUE((JobSize{defaults, 10'000, 18, 100}.screens()));
  EXPECT_FALSE((JobSize{exact, 10'000, 2000, 100}.screens()));
  EXPECT_FALSE((JobSize{paper, 10'000, 2000, 100}.screens()));
}

TEST(JobSize, NeverFallsByAFifthWithOneMoreColumn) {
  const Options defaults;
  for (const std::size_t outliers : {20, 1000, 100'000}) {
    for (std::size_t features = 2; features < 600; ++features) {
      EXPECT_GT((JobSize{defaults, 1'000'000, features + 1, outliers}.core_seconds()),
                0.8 * (JobSize{defaults, 1'000'000, features, outliers}.core_seconds()));
    }
  }
}

TEST(JobSize, RefusesWhatCannotFitAndSaysWhatToChange) {
  const Options exact{.match = {.exact = true}};
  const JobSize size{exact, 20'000'000, 30, 5'000'000};
  EXPECT_THAT(
      [&] { size.require_memory_on(host_engine().backend); },
      testing::ThrowsMessage<InputError>(testing::ContainsRegex("would need [0-9.]+ GB.*exact")));
}

TEST(JobSize, AndTilesGoByWhatIsLeftOfTheProcessLimit) {
  const Engine& engine = host_engine();
  const Options defaults;
  const JobSize size{defaults, 1'000'000, 100, 10'000};
  EXPECT_NO_THROW(size.require_memory_on(engine.backend));

  constexpr std::size_t left = 200'000'000;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + left, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
  EXPECT_THROW(size.require_memory_on(engine.backend), InputError);
  EXPECT_NEAR(static_cast<double>(engine.room_for(left)), left / 4.0, left / 40.0);
  setrlimit(RLIMIT_AS, &before);
}

}  // namespace
}  // namespace lpexplain::test
