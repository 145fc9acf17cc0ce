#include <gmock/gmock.h>

#include <filesystem>
#include <iterator>
#include <string>

#include "cli/explain_run.hpp"

namespace lpexplain::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// A folder that holds a copy of the example table.
class Outputs : public testing::Test {
 protected:
  CommandResult explain_with(Arguments options) {
    options.insert(options.begin(), {"explain", "in.csv"});
    return run_command(options, {.folder = folder.path()});
  }

  TempFolder folder;
  std::string table = read_file(example_path());
  fs::path input = folder.write("in.csv", table);
};

TEST_F(Outputs, AreAllWrittenInOneRun) {
  const CommandResult result = explain_with({"--report", "r.html", "--json", "r.json", "--csv",
                                             "r.csv", "--svg", "new/plots", "--dump", "new"});
  ASSERT_EQ(result.status, 0) << result;
  const std::string reason =
      nlohmann::json::parse(read_file(folder / "r.json"))["outliers"][0]["reason"];
  EXPECT_THAT(read_file(folder / "r.csv"), HasSubstr(reason));
  EXPECT_THAT(explain_with({"--all-rows"}).out, HasSubstr(reason));
  const std::string page = read_file(folder / "r.html");
  for (const std::string lambda : {"1", "3", "5", "10", "default"}) {
    EXPECT_THAT(page, HasSubstr("data-lambda=\"" + lambda + '"'));
  }
  for (const char* name :
       {"plots/group-3-plot-1.svg", "X.npy", "SQ.npy", "V.npy", "S.npy", "W.npy"}) {
    EXPECT_GT(fs::file_size(folder / "new" / name), 128) << name;
  }
}

TEST_F(Outputs, DoNotChangeTheExplanation) {
  EXPECT_EQ(explain_with({"--json", "-", "--report", "r.html", "--dump", "."}).out,
            explain_with({"--json", "-"}).out);
}

TEST_F(Outputs, OneOnStandardOutputHasItAlone) {
  const std::string csv = explain_with({"--csv", "-"}).out;
  explain_with({"--csv", "r.csv"});
  EXPECT_EQ(csv, read_file(folder / "r.csv"));
  EXPECT_EQ(csv, explain_with({"--csv", "/dev/stdout"}).out);
}

TEST_F(Outputs, ABadPathIsRefusedBeforeTheWorkAndLeavesNothing) {
  fs::create_symlink("in.csv", folder / "X.npy");
  for (Arguments options : std::vector<Arguments>{{"--csv", "./in.csv"},
                                                  {"--csv", "absent/r.csv"},
                                                  {"--csv", "r.html"},
                                                  {"--csv", "-", "--json", "-"},
                                                  {"--svg", "in.csv"},
                                                  {"--svg", "r.html"},
                                                  {"--dump", "."}}) {
    options.insert(options.end(), {"--report", "r.html", "--timings"});
    const CommandResult result = explain_with(options);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, testing::Not(HasSubstr(" ms"))) << result;
  }
  EXPECT_EQ(read_file(input), table);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST_F(Outputs, AFailedWriteReplacesNoOtherFile) {
  folder.write("r.html", "old");
  EXPECT_EQ(explain_with({"--report", "r.html", "--csv", "/dev/full"}).status, 1);
  EXPECT_EQ(read_file(folder / "r.html"), "old");
}

TEST_F(Outputs, PlotsOfAnEarlierRunAreKeptAndNamed) {
  folder.write("group-9-plot-1.svg", "old");
  EXPECT_THAT(explain_with({"--svg", "."}).err, HasSubstr("group-9-plot-1.svg"));
  EXPECT_EQ(read_file(folder / "group-9-plot-1.svg"), "old");
}

TEST_F(Outputs, RowsPickedAtRandomGetNoRule) {
  std::string rows;
  for (int row = 7; row < 500; row += 13) rows += std::to_string(row) + "\n";
  const auto answer = explain_json(example_path(), {"--outliers", folder.write("rows.txt", rows)});
  EXPECT_EQ(answer["headline"], nullptr);
  for (const auto& group : answer["groups"]) {
    EXPECT_THAT(group["reason"].get<std::string>(), testing::StartsWith("nothing stands out"));
    EXPECT_EQ(group["rule"], nullptr);
  }
}

TEST_F(Outputs, AnnthyroidsHeadlineIsAThresholdOnX1) {
  SKIP_WITHOUT_DATA();
  const auto rule = explain_json(data_path("paper/annthyroid.mat").string())["headline_rule"];
  EXPECT_EQ(rule["any_of"][0][0]["feature"], "x1");
  EXPECT_NEAR(rule["any_of"][0][0]["at_least"].get<double>(), 0.006, 0.0003);
  EXPECT_EQ(rule["matches"], 534);
}

}  // namespace
}  // namespace lpexplain::test
