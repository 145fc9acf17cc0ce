#include "support/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "io/packing.hpp"
#include "io/reading.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// 200 rows that fill a square, and then one far from it.
std::string square_and_stray(char delimiter = ',') {
  std::string text = fmt::format("a{0}b{0}site\n", delimiter);
  for (int k = 0; k < 200; ++k)
    text += fmt::format("{1}{0}{2}{0}north\n", delimiter, k * 37 % 101, k * 53 % 97);
  return text + fmt::format("900{0}-700{0}south\n", delimiter);
}

std::ptrdiff_t count_flagged(std::string_view csv) {
  std::ptrdiff_t flagged = 0;
  for (std::size_t at = 0; (at = csv.find(",1,", at)) != std::string_view::npos; ++at) ++flagged;
  return flagged;
}

TEST(ExplainCommand, TooManyColumnsAreRefusedBeforeDetection) {
  // Detection would refuse this table too, for its one row.
  const CommandResult result =
      run_command({"explain", "-", "--no-header"}, {.input = repeated("1.5,", 2000) + "2.5\n"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("the limit is 2000"));
}

TEST(DetectCommand, ScoresEveryRowAndFlagsTheOddOne) {
  const CommandResult result =
      run_command({"detect", "-"}, {.input = make_gzip(square_and_stray())});
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(
      result.out,
      AllOf(StartsWith("row,score,outlier,columns,reason\n0,0."),
            testing::ContainsRegex(
                "\n200,0\\.[6-9][0-9]*,1,.a;b.,.a is 900 .usually 5 to 96.; b is -700.*\n$")));
  EXPECT_EQ(std::count(result.out.begin(), result.out.end(), '\n'), 202);
  EXPECT_THAT(result.err, HasSubstr("row 200: a is 900"));

  const CommandResult forest =
      run_command({"detect", "-", "--detector", "forest"}, {.input = square_and_stray()});
  EXPECT_THAT(forest.err, AllOf(HasSubstr("site (category)"), HasSubstr("isolation forest")));
  EXPECT_THAT(forest.out, HasSubstr(R"(,1,"a;b","a is 900)"));
  EXPECT_EQ(
      count_flagged(run_command({"detect", "-", "--top", "5%"}, {.input = square_and_stray()}).out),
      11);

  const CommandResult paper =
      run_command({"detect", "-", "--method", "paper"}, {.input = square_and_stray()});
  EXPECT_GT(count_flagged(paper.out), 2 * count_flagged(forest.out));
}

TEST(DetectCommand, NothingStandsOutIsAResult) {
  const CommandResult result =
      run_command({"detect", "-"}, {.input = "a,b\n" + repeated("1,5\n2,5\n", 50)});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(count_flagged(result.out), 0);
  EXPECT_THAT(result.err, HasSubstr("Nothing stands out"));
}

TEST(DetectCommand, NeverWritesOverItsTable) {
  const TempFolder folder;
  const std::string table = folder.write("t.csv", square_and_stray());
  EXPECT_EQ(run_command({"detect", table, "--csv", table}).status, 2);
  EXPECT_EQ(read_file(table), square_and_stray());
  EXPECT_EQ(run_command({"detect", table, "--csv", folder / "s.csv"}).out, "");
  EXPECT_EQ(read_file(folder / "s.csv"), run_command({"detect", table}).out);
}

TEST(TableOptions, ReachTheReader) {
  const CommandResult result = run_command({"detect",
                                            "--delimiter",
                                            "tab",
                                            "--quote",
                                            "none",
                                            "--decimal",
                                            "comma",
                                            "--no-header",
                                            "--skip-lines",
                                            "1",
                                            "--names",
                                            "[m],b,c",
                                            "--missing",
                                            "900",
                                            "--missing",
                                            "-700",
                                            "--encoding",
                                            "latin1",
                                            "--date-order",
                                            "dmy",
                                            "--ignore",
                                            "c",
                                            "--features",
                                            "[m]",
                                            "--features",
                                            "B",
                                            "-"},
                                           {.input = square_and_stray('\t')});
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::EndsWith(",0,,\n"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("latin1"), HasSubstr("Skipped: c (ignored).")));
  EXPECT_EQ(run_command({"detect", "-", "--delimiter", "ab"}).status, 2);
}

TEST(TableOptions, BadFilesExitWith2AndTheirName) {
  const TempFolder folder;
  for (const std::string path :
       {folder / "absent.csv", folder.path(), folder.write("empty.csv", "")}) {
    const CommandResult result = run_command({"explain", path});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(path + ": it"));
  }
}

TEST(Streams, AClosedOneLeadsIntoNoFile) {
  const TempFolder folder;
  const std::string table = folder.write("t.csv", square_and_stray()), scores = folder / "scores";
  const std::string command =
      fmt::format("'{}' detect '{}' --csv '{}' --timings 2>&-", LPEXPLAIN_COMMAND, table, scores);
  // NOLINTNEXTLINE(bugprone-command-processor): the shell closes the stream.
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_EQ(read_file(scores), run_command({"detect", table}).out);
}

TEST(PublicData, TheTwoAirQualityCsvsGiveTheSameExplanation) {
  SKIP_WITHOUT_DATA();
  const auto explain = [](const char* name) {
    std::string json =
        run_command({"explain", data_path(name), "--missing", "-200", "--json", "-"}).out;
    // A filter spells out its own file's decimal mark.
    for (std::size_t at = 0; (at = json.find("\"pandas\":", at)) != std::string::npos;)
      json.erase(at, json.find("\"matches\":", at) - at);
    return json;
  };
  const std::string published = explain("as_saved/AirQualityUCI.csv");
  EXPECT_THAT(published, HasSubstr("\"plots\""));
  EXPECT_TRUE(published == explain("as_saved/AirQualityUCI_bom_comma.csv"));
  EXPECT_THAT(run_command({"explain", data_path("as_saved/AirQualityUCI.csv")}).out.substr(0, 60),
              HasSubstr("-200 looks like a code for missing"));
}

}  // namespace
}  // namespace lpexplain::test
