#include "runtime/engine.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <string>
#include <thread>

#include "base/progress.hpp"
#include "lpexplain/error.hpp"
#include "model/hand_made.hpp"
#include "runtime/sampled_median.hpp"

namespace lpexplain::test {
namespace {

TEST(Engine, GathersTheRowsAndColumnsListedOrAll) {
  const Engine& engine = host_engine();
  const auto cells = engine.upload(rows_of({{1, 2, 3}, {4, 5, 6}}));
  EXPECT_EQ(engine.download(engine.gather(cells, {1, 1}, {2, 0})), rows_of({{6, 4}, {6, 4}}));
  EXPECT_EQ(engine.download(engine.gather(cells, {}, {1})), rows_of({{2}, {5}}));
}

TEST(Engine, TurnsPointsIntoOneOverOnePlusTheirDistance) {
  const Engine& engine = host_engine();
  const auto points = engine.upload(rows_of({{1, 1}, {4, 5}}));
  const auto gram = engine.product({points}, transposed(points));
  engine.gram_to_closeness(gram);
  EXPECT_EQ(engine.download(gram), rows_of({{1, 1.0F / 6}, {1.0F / 6, 1}}));
}

/// Runs both on two threads, and holds `first` back until the other thread has begun `second`.
void run_at_once(const Context& context, const std::function<void()>& first,
                 const std::function<void(const Context&)>& second) {
  std::atomic<bool> begun = false;
  with_threads(2, [&] {
    Engine{host_engine().backend, context}.run_both(
        [&] {
          begun.wait(false);
          first();
        },
        [&](const Context& hooks) {
          begun = true;
          begun.notify_one();
          second(hooks);
        });
  });
}

TEST(TwoJobs, ReachTheHooksOnlyOnTheCallersThread) {
  std::vector<std::string> stages;
  const Context context{
      .on_timing = [&, caller = std::this_thread::get_id()](std::string_view stage, double) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        stages.emplace_back(stage);
      }};
  run_at_once(
      context, [&] { Progress(context, "first").finish(); },
      [](const Context& hooks) { Progress(hooks, "second").finish(); });
  EXPECT_THAT(stages, testing::ElementsAre("first", "second"));
}

TEST(TwoJobs, EndTogetherWithTheCauseWhenEitherFails) {
  const auto fail = [](auto&&...) { throw InputError("no"); };
  const auto go_on = [](const Context& hooks) {
    for (;;) check_stop(hooks);
  };
  EXPECT_THROW(run_at_once({}, fail, go_on), InputError);
  EXPECT_THROW(run_at_once(
                   {}, [] {}, fail),
               InputError);
}

TEST(SampledMedian, LeavesTheDiagonalOutUnlessThatIsAll) {
  const Engine& engine = host_engine();
  EXPECT_EQ(sampled_median(engine, engine.upload(rows_of({{9, 1, 3}, {1, 9, 2}, {3, 2, 9}}))), 2);
  EXPECT_EQ(sampled_median(engine, engine.upload(Matrix<float>(1, 1, 9))), 9);
}

}  // namespace
}  // namespace lpexplain::test
