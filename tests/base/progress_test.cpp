#include "base/progress.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "lpexplain/error.hpp"

namespace lpexplain::test {
namespace {

TEST(Progress, APartReportsItsShareOfTheWholeStage) {
  std::vector<std::pair<std::string, double>> told;
  std::vector<std::string> timed;
  const Context context{
      .on_progress = [&](std::string_view stage, double share) { told.emplace_back(stage, share); },
      .on_timing = [&](std::string_view stage, double) { timed.emplace_back(stage); }};
  const Progress whole(context, "whole");
  const Context hooks = whole.part(2, 4, 8);
  Progress(hooks, "part").finish();
  whole.finish();
  using testing::Pair;
  EXPECT_THAT(told, testing::ElementsAre(Pair("whole", 0), Pair("whole", 0.25), Pair("whole", 0.75),
                                         Pair("whole", 1)));
  EXPECT_THAT(timed, testing::ElementsAre("whole"));
}

TEST(Progress, EndsTheWorkOnceTheCallerAsks) {
  bool stop = false;
  const Context context{.should_stop = [&] { return stop; }};
  const Progress progress(context, "stage");
  progress.reach(0.25);
  stop = true;
  EXPECT_THROW(progress.reach(0.5), Cancelled);
  EXPECT_THROW(check_stop(progress.part(0, 1, 2)), Cancelled);
}

}  // namespace
}  // namespace lpexplain::test
