#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "gpu/host_gpu.hpp"
#include "support/command.hpp"

namespace lpexplain::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

CommandResult small_bench(std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"bench", "--rows", "500", "--columns", "4", "--planted", "41",
                             "--trees", "10", "--repeats", "1"});
  return run_command(more);
}

TEST(DevicesCommand, ListsAUsableGpu) {
  const HostGpu gpu;
  const CommandResult result = run_command({"devices"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out,
              ContainsRegex("cpu +usable .*\ncuda:0 +usable +CUDA kernels on the host\n"));
}

TEST(DevicesCommand, SaysWhyNoGpuIsUsable) {
  const HostGpu gpu("no-gpu");
  const CommandResult result = run_command({"devices"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, ContainsRegex("cuda +not usable +there is no GPU"));
}

TEST(BenchCommand, ComparesEachStage) {
  const HostGpu gpu;
  const CommandResult result = small_bench({"--json", "-"});
  ASSERT_EQ(result.status, 0) << result;
  const auto json = nlohmann::json::parse(result.out);
  EXPECT_EQ(json["outliers"], 41);
  EXPECT_EQ(json["agree"], true);
  std::vector<std::string> compared;
  for (const auto& stage : json["stages"]) {
    EXPECT_DOUBLE_EQ(stage["speedup"],
                     stage["cpu_seconds"].get<double>() / stage["gpu_seconds"].get<double>());
    if (stage["agree"] == true) compared.push_back(stage["stage"]);
  }
  EXPECT_THAT(compared,
              testing::IsSupersetOf({"score", "embed", "match", "refine", "select", "judge"}));
  EXPECT_EQ(json["stages"].back()["stage"], "total");
}

TEST(BenchCommand, FailsWhereTheGpuDisagrees) {
  const HostGpu gpu("drifting-scores");
  const CommandResult result = small_bench();
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.out, ContainsRegex("score .* NO: largest gap in X"));
}

TEST(BenchCommand, TimesTheCpuAloneWithoutAGpu) {
  const HostGpu gpu("no-gpu");
  const CommandResult result =
      run_command({"bench", source_path("examples/pumps.csv"), "--repeats", "1"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("not measured, as there is no GPU"));
  EXPECT_THAT(result.out, ContainsRegex("total +[0-9.]+\n"));
  EXPECT_EQ(small_bench({"--device", "cuda"}).status, 1);
}

TEST(ExplainCommand, FailsClearlyOnAGpuThatWasAskedFor) {
  const HostGpu gpu("wrong-sums");
  const CommandResult result =
      run_command({"explain", source_path("examples/pumps.csv"), "--device", "cuda"});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("cuda:0 cannot be used: it failed its self-check"));
  EXPECT_EQ(result.out, "");
}

TEST(ExplainCommand, ASmallRunLoadsNoCudaLibrary) {
  const CommandResult result = run_command({"explain", source_path("examples/pumps.csv")},
                                           {.environment = {"LD_DEBUG=files"}});
  EXPECT_THAT(result.err, HasSubstr("libtbb"));
  EXPECT_THAT(result.err, Not(ContainsRegex("libcu(da|blas|solver)|lpexplain_cuda")));
}

}  // namespace
}  // namespace lpexplain::test
