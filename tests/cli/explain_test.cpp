// `lpexplain explain` on ordinary tables, with each of its options.

#include <gmock/gmock.h>

#include <set>

#include "cli/explain_run.hpp"

namespace lpexplain::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

std::string json_bytes(const std::string& path, const std::string& method, int threads) {
  const CommandResult result = run_command(
      {"explain", path, "--json", "-", "--method", method, "--threads", std::to_string(threads)});
  EXPECT_EQ(result.status, 0) << result;
  return result.out;
}

void expect_same_bytes_at_any_thread_count(const std::string& path, const std::string& method) {
  const std::string alone = json_bytes(path, method, 1);
  EXPECT_THAT(alone, HasSubstr("best_pair"));
  for (const int threads : {2, 16}) {
    EXPECT_TRUE(json_bytes(path, method, threads) == alone) << method << ", threads: " << threads;
  }
}

TEST(Explain, FindsTheExamplesFourFaults) {
  const json answer = explain_json(example_path());
  const json groups = groups_and_plots(answer, 1);
  ASSERT_EQ(groups.size(), 4) << groups;
  EXPECT_EQ(answer["groups"][0]["rule"]["text"], "flow_m3h × pressure_bar ≥ 600");
  EXPECT_EQ(groups[0]["rows"].size(), 32);
  EXPECT_EQ(answer["groups"][1]["rule"]["text"], "shift is night and intake is river");
  EXPECT_EQ(groups[1]["rows"].size(), 30);
  EXPECT_EQ(groups[2]["plots"][0], json::array({"bearing_temp_c", "vibration_mm_s"}));
  EXPECT_EQ(groups[2]["rows"].size(), 28);
  EXPECT_THAT(groups[3]["plots"][0], testing::Contains("supply_volts"));
  EXPECT_EQ(groups[3]["rows"].size(), 14);
  ASSERT_EQ(answer["episodes"].size(), 1);
  EXPECT_EQ(answer["episodes"][0]["group"], 3);
  for (const json& group : answer["groups"]) EXPECT_EQ(group["clear"], true);
}

TEST(Explain, TheSummaryNamesThePlotsAndTheSkippedColumns) {
  const CommandResult result = run_command({"explain", example_path()});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err, "");
  for (const char* name : {"bearing_temp_c", "flow_m3h", "supply_volts", "shift"}) {
    EXPECT_THAT(result.out, HasSubstr(name));
  }
}

TEST(Explain, DetectsOutliersWhereThereAreNoLabels) {
  const PlantedTable table = generate({.kind = Fault::marginal, .sizes = {10}, .features = 4});
  std::string csv = "a,b,c,d,ignored" + labelled_csv(table).substr(labelled_csv(table).find('\n'));
  const TempFolder folder;
  const json answer =
      explain_json(folder.write("plain.csv", csv), {"--ignore", "ignored", "--detector", "forest"});
  std::set<RowNumber> found;
  for (const json& outlier : answer["outliers"]) found.insert(outlier["row"].get<RowNumber>());
  EXPECT_THAT(found, testing::IsSupersetOf(table.outliers.rows));
  EXPECT_LT(found.size(), table.values.rows() / 20);
}

TEST(Explain, TheJsonIsTheSameBytesAtAnyThreadCount) {
  const TempFolder folder;
  const PlantedTable table = generate({.sizes = {150, 100, 50}, .rows = 3000, .features = 8});
  const std::string path = folder.write("planted.csv", labelled_csv(table));
  for (const char* method : {"refined", "paper", "lookout"}) {
    expect_same_bytes_at_any_thread_count(path, method);
  }
}

TEST(Explain, RealTablesGiveTheSameBytesAtAnyThreadCount) {
  SKIP_WITHOUT_DATA();
  expect_same_bytes_at_any_thread_count(data_path("paper/mammography.mat"), "refined");
  expect_same_bytes_at_any_thread_count(data_path("paper/breastw.mat"), "paper");
}

TEST(Explain, LookoutGivesOneGroup) {
  EXPECT_EQ(explain_json(example_path(), {"--method", "lookout"})["groups"].size(), 1);
}

TEST(Explain, GroupAndPlotCountsAreObeyed) {
  EXPECT_EQ(explain_json(example_path(), {"--groups", "2"})["groups"].size(), 2);
  EXPECT_LE(explain_json(example_path(), {"--max-groups", "2"})["groups"].size(), 2);
  const json answer = explain_json(example_path(), {"--plots", "1"});
  for (const json& group : answer["groups"]) EXPECT_EQ(group["plots"].size(), 1);
}

// Each option must change the array of the stage that it belongs to.
TEST(Explain, EachMethodOptionReachesItsStage) {
  const auto dumped = [](const std::string& array, Arguments options) {
    const TempFolder folder;
    options.insert(options.end(), {"--dump", folder.path()});
    explain_json(example_path(), options);
    return read_file(folder / (array + ".npy"));
  };
  const std::vector<std::pair<std::string, std::vector<Arguments>>> changes = {
      {"X", {{"--trees", "20"}, {"--sample", "64"}, {"--seed", "1"}, {"--method", "paper"}}},
      {"SQ", {{"--top-pairs", "12"}}},
      {"V", {{"--dimensions", "16"}, {"--walk-p", "0.1"}}},
      {"S", {{"--phi", "0.5"}}},
      {"W", {{"--lambda", "1"}, {"--theta", "1,0,1,1"}}},
  };
  for (const auto& [array, option_sets] : changes) {
    const std::string usual = dumped(array, {});
    for (const Arguments& options : option_sets) {
      EXPECT_TRUE(dumped(array, options) != usual) << options[0] << " left " << array;
    }
  }
}

TEST(Explain, TimingsGoToStandardErrorAndQuietLeavesTheRestOut) {
  const CommandResult result = run_command({"explain", example_path(), "--timings", "--quiet"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, "");
  for (const std::string stage : {"score", "embed", "match", "cluster", "select", "total"}) {
    EXPECT_THAT(result.err, ContainsRegex(stage + " +[0-9.]+ ms"));
  }
}

}  // namespace
}  // namespace lpexplain::test
