// What scripts rely on: exit statuses, streams and signals.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "cli/explain_run.hpp"

namespace lpexplain::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

void expect_bad_usage(const Arguments& arguments, const std::string& cause) {
  const CommandResult result = run_command(arguments);
  EXPECT_EQ(result.status, 2) << testing::PrintToString(arguments);
  EXPECT_THAT(result.err, HasSubstr(cause));
  EXPECT_EQ(result.out, "");
}

// Gives up after a minute, and lets the test fail on what it then finds.
void wait_for_error_text(const RunningCommand& command, const std::string& text) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (command.error_so_far().find(text) == std::string::npos &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(5ms);
  }
}

TEST(Process, HelpAndVersionGoToStandardOutput) {
  const CommandResult version = run_command({"--version"});
  EXPECT_EQ(version.status, 0);
  EXPECT_THAT(version.out, testing::MatchesRegex("lpexplain [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const CommandResult help = run_command({"explain", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--lambda"));
}

TEST(Process, BadUsageExitsWith2) {
  expect_bad_usage({}, "command");
  expect_bad_usage({"explian"}, "explian");
  expect_bad_usage({"explain"}, "TABLE");
  expect_bad_usage({"explain", example_path(), "--colour"}, "--colour");
  expect_bad_usage({"explain", "absent.csv"}, "absent.csv");
  expect_bad_usage({"explain", example_path(), "--label", "absent"}, "absent");
}

TEST(Process, ABadValueNamesItsOption) {
  const std::vector<std::pair<std::string, std::string>> values = {
      {"trees", "-1"},
      {"trees", "0"},
      {"trees", "1.5"},
      {"trees", "ten"},
      {"seed", "-1"},
      {"seed", "0x10"},
      {"plots", "0"},
      {"top-pairs", "33"},
      {"lambda", "nan"},
      {"lambda", "-1"},
      {"phi", "1,5"},
      {"theta", "1,,1"},
      {"theta", "1,-1,1"},
      {"walk-p", "0"},
      {"method", "best"},
      {"threads", "-2"},
      {"threads", "9999"},
      {"device", "cuda:"},
      {"sample", "99999999999999999999"},
  };
  for (const auto& [option, value] : values) {
    expect_bad_usage({"explain", example_path(), "--" + option, value}, option);
  }
}

TEST(Process, ControlCharactersInAMessageDoNotReachTheTerminal) {
  const CommandResult result = run_command({"explain", example_path(), "--seed", "\x1b[2Jx"});
  EXPECT_THAT(result.err, HasSubstr("[2Jx"));
  EXPECT_THAT(result.err, testing::Not(HasSubstr("\x1b")));
}

TEST(Process, AFullDiskExitsWith1) {
  const int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
  for (const Arguments& arguments : {Arguments{"--version"}, Arguments{"explain", example_path()},
                                     Arguments{"explain", example_path(), "--json", "-"}}) {
    const CommandResult result = run_command(arguments, {.output_descriptor = full});
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.err, HasSubstr("No space left"));
  }
  close(full);
}

TEST(Process, AClosedPipeEndsTheRunSilently) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  close(ends[0]);
  const CommandResult result =
      run_command({"explain", example_path(), "--csv", "-"}, {.output_descriptor = ends[1]});
  close(ends[1]);
  EXPECT_EQ(result.status, 128 + SIGPIPE);
  EXPECT_EQ(result.err, "");
}

TEST(Process, ALongRunShowsProgressAndCtrlCLeavesTheOldOutput) {
  const TempFolder input;
  const TempFolder output;
  const PlantedTable wide = generate({.sizes = {100}, .rows = 600, .features = 300});
  RunningCommand command({"explain", input.write("wide.csv", labelled_csv(wide)), "--json",
                          output.write("out.json", "old"), "--trees", "300", "--threads", "1",
                          "--device", "cpu", "--exact"});
  wait_for_error_text(command, "%");
  command.send(SIGINT);
  const CommandResult result = command.wait();
  EXPECT_EQ(result.status, 130);
  EXPECT_THAT(command.error_so_far(), testing::MatchesRegex("([a-z]+ [0-9]+%\n)+"));
  EXPECT_EQ(result.out, "");
  EXPECT_EQ(read_file(output / "out.json"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(output.path()), {}), 1);
}

TEST(Process, CtrlCEndsAWaitForStandardInput) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  RunningCommand command({"explain", "-"}, {.input_descriptor = ends[0]});
  close(ends[0]);
  // More than a pipe holds, so the write returns only once the command is reading.
  const std::string rows = read_file(example_path());
  ASSERT_EQ(write(ends[1], rows.data(), rows.size()), rows.size());
  std::this_thread::sleep_for(100ms);
  command.send(SIGINT);
  const CommandResult result = command.wait();
  close(ends[1]);
  EXPECT_EQ(result.status, 130);
  EXPECT_EQ(result.out + result.err, "");
}

}  // namespace
}  // namespace lpexplain::test
