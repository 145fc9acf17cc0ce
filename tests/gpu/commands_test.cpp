#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "gpu/test_gpus.hpp"
#include "lpexplain/bench.hpp"
#include "support/command.hpp"

namespace lpexplain::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

CommandResult small_bench(std::vector<std::string> more = {},
                          const std::string& search_seconds = "0") {
  more.insert(more.begin(),
              {"bench", "--rows", "500", "--columns", "4", "--planted", "41", "--trees", "10",
               "--repeats", "1", "--search-seconds", search_seconds});
  return run_command(more);
}

TEST(DevicesCommand, ListsAUsableGpu) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
  const CommandResult result = run_command({"devices"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, ContainsRegex("cpu +usable .*\ncuda:0 +usable +Simulated sm_90\n"));
}

TEST(DevicesCommand, SaysWhyNoGpuIsUsable) {
  const NoGpu gpu;
  const CommandResult result = run_command({"devices"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, ContainsRegex("cuda +not usable +there is no GPU"));
}

TEST(BenchCommand, ComparesEachStage) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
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
  EXPECT_EQ(json["crossover"], nullptr);

  std::vector<std::string> commands;
  for (const auto& command : json["commands"]) {
    commands.push_back(command["stage"]);
    EXPECT_EQ(command["rows"], 500);
    EXPECT_GT(command["speedup"], 0);
    EXPECT_EQ(command["agree"], true);
  }
  EXPECT_THAT(commands, testing::ElementsAre("detect", "assign"));
}

TEST(BenchCommand, FailsWhereOnlyDetectDisagrees) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
  const ScopedVariable fault(simulator::variable::drift, "ScoreRows=5e-5");
  const CommandResult result = small_bench();
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.out, ContainsRegex("score .* yes: largest gap in X"));
  EXPECT_THAT(result.out, ContainsRegex("detect .* NO: largest gap in a score"));
}

TEST(BenchCommand, EndsItsSearchOnTime) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
  const CommandResult result = small_bench({"--json", "-"}, "1e-6");
  ASSERT_EQ(result.status, 0) << result;
  const auto crossover = nlohmann::json::parse(result.out)["crossover"];
  ASSERT_EQ(crossover["trials"].size(), 1U);
  const auto& trial = crossover["trials"][0];
  EXPECT_GT(trial["gpu_seconds"], crossover["start_seconds"]);
  EXPECT_GT(trial["expected_cpu_seconds"], 0);
}

TEST(Crossover, LiesBetweenTheLastLossAndTheFirstWin) {
  DeviceComparison comparison{.crossover = Crossover{.start_seconds = 1}};
  std::vector<Trial>& trials = comparison.crossover->trials;
  trials = {{500, 4, 40, 0.1, 0.1, 1.1}, {2000, 6, 100, 1, 0.5, 1.5}};
  EXPECT_EQ(comparison.crossover->least_cpu_seconds(), std::nullopt);
  EXPECT_THAT(to_text(comparison), HasSubstr("does not win within the sizes tried"));

  trials.push_back({10'000, 10, 200, 5, 6, 3});  // From 1 s behind to 3 s ahead.
  EXPECT_THAT(
      to_text(comparison),
      HasSubstr(
          "first wins at 10000 rows, 10 columns and 200 outliers, which take the CPU 6.00 s"));
  EXPECT_EQ(nlohmann::json::parse(to_json(comparison))["crossover"]["least_cpu_seconds"], 2);

  trials = {trials.back()};
  EXPECT_EQ(comparison.crossover->least_cpu_seconds(), 5);
}

TEST(BenchCommand, FailsWhereTheGpuDisagrees) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
  // By less than the self-check notices.
  const ScopedVariable fault(simulator::variable::drift, "ScoreQueries=5e-5");
  const CommandResult result = small_bench();
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.out, ContainsRegex("score .* NO: largest gap in X"));
}

TEST(BenchCommand, TimesTheCpuAloneWithoutAGpu) {
  const NoGpu gpu;
  const CommandResult result =
      run_command({"bench", source_path("examples/pumps.csv"), "--repeats", "1"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("not measured, as there is no GPU"));
  EXPECT_THAT(result.out, ContainsRegex("total +[0-9.]+\n"));
  EXPECT_THAT(result.out, ContainsRegex("detect +[0-9.]+\nassign +[0-9.]+\n$"));
  EXPECT_EQ(small_bench({"--device", "cuda"}).status, 1);
}

TEST(ExplainCommand, FailsClearlyOnAGpuThatWasAskedFor) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
  const ScopedVariable fault(simulator::variable::drift, "AddBands=0.001");
  const CommandResult result =
      run_command({"explain", source_path("examples/pumps.csv"), "--device", "cuda"});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("cuda:0 cannot be used: it failed its self-check"));
  EXPECT_EQ(result.out, "");
}

TEST(DetectCommand, CopiesEachRowToTheGpuOnceAndItsScoreBack) {
  SKIP_WITHOUT_SIMULATOR();
  const SimulatedGpu gpu;
  const TempFolder folder;
  const ScopedVariable statistics(simulator::variable::statistics, folder / "counts.json");
  const auto copies_for = [&](int rows) {
    std::string table = "a,b,c\n";
    for (int row = 0; row < rows; ++row)
      table += fmt::format("{},{},{}\n", row % 97, row % 89, row % 83);
    const CommandResult result = run_command(
        {"detect", folder.write("table.csv", table), "--device", "cuda", "--trees", "2"});
    EXPECT_EQ(result.status, 0) << result;
    return nlohmann::json::parse(read_file(folder / "counts.json")).at("copies");
  };
  const auto fewer = copies_for(1000), more = copies_for(9000);
  const auto growth = [&](const char* way, const char* what) {
    return more.at(way).at(what).get<double>() - fewer.at(way).at(what).get<double>();
  };
  // The two forests differ a little in size.
  EXPECT_NEAR(growth("to_device", "bytes"), 8000 * 3 * sizeof(float), 4000);
  EXPECT_EQ(growth("to_host", "bytes"), 8000 * sizeof(float));
  EXPECT_EQ(growth("to_host", "count"), 0);
}

TEST(ExplainCommand, ASmallRunLoadsNoCudaLibrary) {
  const CommandResult result = run_command({"explain", source_path("examples/pumps.csv")},
                                           {.environment = {"LD_DEBUG=files"}});
  EXPECT_THAT(result.err, HasSubstr("libtbb"));
  EXPECT_THAT(result.err, Not(ContainsRegex("libcu(da|blas|solver)|lpexplain_cuda")));
}

}  // namespace
}  // namespace lpexplain::test
