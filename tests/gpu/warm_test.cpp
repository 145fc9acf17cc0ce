// What a job costs on a GPU that an earlier one left open.

#include <gmock/gmock.h>

#include <thread>

#include "gpu/test_gpus.hpp"
#include "lpexplain/lpexplain.hpp"
#include "lpexplain/report.hpp"
#include "tasks/devices/devices.hpp"
#include "tasks/explain/job_size.hpp"

namespace lpexplain {
namespace {

const Context cuda_context{.device = {Device::Kind::cuda}};

TEST(WarmGpu, ServesAnyThreadAndIsCheckedOnlyOnce) {
  SKIP_WITHOUT_SIMULATOR();
  const test::SimulatedGpu gpu;
  const PlantedTable planted = generate({.sizes = {9}, .rows = 200, .features = 3});
  const auto scores = [&] { return detect(ArrayTable(planted.values), {}, cuda_context).scores; };
  const auto opening = warm_up(cuda_context);
  const std::vector<float> first = scores();

  // Only the self-check would notice this.
  const test::ScopedVariable fault(simulator::variable::drift, "MatchBySubsets=0.1");
  std::thread([&] { EXPECT_EQ(scores(), first); }).join();
  close_gpus();
  EXPECT_THAT(scores, testing::ThrowsMessage<DeviceError>(testing::HasSubstr("self-check")));
}

// The outliers and groups of the million-row job, in fewer columns and with fewer trees.
TEST(WarmGpu, ALargeJobWaitsForUnderAHundredCopiesAndGivesTheCpusResult) {
  const test::CountingGpu gpu;
  const PlantedTable planted =
      generate({Fault::marginal, std::vector<std::size_t>(5, 2000), 50'000, 16});
  const auto explained = [&](const Context& context) {
    return to_json(
        explain(ArrayTable(planted.values), planted.outliers, {.score = {.trees = 10}}, context));
  };
  std::string found;
  const DeviceProfile profile = profile_gpu(0, [&] { found = explained(cuda_context); });
  EXPECT_GT(profile.uploads.count, profile.waits);
  EXPECT_LT(profile.waits_for_copies, 100U);
  EXPECT_TRUE(found == explained({.device = {Device::Kind::cpu}}));
}

TEST(WarmGpu, DetectionCopiesEachRowThereOnceAndWaitsNoMoreForMoreRows) {
  const test::CountingGpu gpu;
  for (const DetectorKind kind : {DetectorKind::automatic, DetectorKind::forest}) {
    const auto profile_for = [&](std::size_t rows) {
      const PlantedTable planted = generate({.sizes = {9}, .rows = rows, .features = 3});
      return profile_gpu(0, [&] {
        detect(ArrayTable(planted.values), {.trees = 2, .kind = kind, .gives_reasons = false},
               cuda_context);
      });
    };
    const DeviceProfile fewer = profile_for(40'000), more = profile_for(80'000);
    // The two models differ a little in size.
    EXPECT_NEAR(static_cast<double>(more.uploads.bytes - fewer.uploads.bytes),
                40'000 * 3 * sizeof(float), 8000);
    EXPECT_EQ(more.waits_for_copies, fewer.waits_for_copies);
  }
}

TEST(WarmGpu, AutoTakesItForAJobThatWouldNotOpenIt) {
  const test::CountingGpu gpu;
  const Options options;
  const double core_seconds = JobSize{options, 1'000'000, 300, 10'000}.core_seconds();
  ASSERT_LT(core_seconds / 16, Device().least_cpu_seconds);
  ASSERT_TRUE(report_gpu(0).usable);
  run_on_device({.threads = 16}, core_seconds,
                [](const Backend& backend) { EXPECT_FALSE(backend.is_host()); });
}

}  // namespace
}  // namespace lpexplain
