#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace lpexplain::test {

struct CommandSetup {
  std::string input;                            ///< Its standard input, from a file.
  std::optional<int> input_descriptor;          ///< Or from this, such as a pipe.
  std::optional<int> output_descriptor;         ///< Default: kept in CommandResult::out.
  std::optional<int> error_descriptor;          ///< Default: kept in CommandResult::err.
  std::vector<std::string> environment;         ///< "NAME=value", ahead of the test's own.
  std::optional<std::filesystem::path> folder;  ///< Where it runs. Default: where the test does.
};

struct CommandResult {
  int status = 0;  ///< As a shell reports it: 128 + the signal, if one ended the command.
  std::string out;
  std::string err;  ///< But for the lines of progress, which come with a slow machine.
};

std::ostream& operator<<(std::ostream& stream, const CommandResult& result);

/// The `lpexplain` of this build, running. No shell reads the arguments.
class RunningCommand {
 public:
  explicit RunningCommand(std::vector<std::string> arguments, const CommandSetup& setup = {});
  RunningCommand(const RunningCommand&) = delete;
  RunningCommand& operator=(const RunningCommand&) = delete;
  ~RunningCommand();

  [[nodiscard]] std::string error_so_far() const;
  void send(int signal) const;
  CommandResult wait();

 private:
  TempFolder streams_;
  std::optional<pid_t> process_;
};

/// Runs `lpexplain` to its end.
CommandResult run_command(std::vector<std::string> arguments, const CommandSetup& setup = {});

}  // namespace lpexplain::test
