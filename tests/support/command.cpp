#include "support/command.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>
#include <system_error>
#include <utility>

namespace lpexplain::test {
namespace {

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t k = 0; k < words.size(); ++k) pointers[k] = words[k].data();
  return pointers;
}

std::string without_progress(const std::string& error) {
  const auto is_progress = testing::Matches(testing::MatchesRegex("[a-z]+ [0-9]+%"));
  std::istringstream lines(error);
  std::string kept;
  for (std::string line; std::getline(lines, line);) {
    if (!is_progress(line)) kept += lines.eof() ? line : line + '\n';
  }
  return kept;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const CommandResult& result) {
  return stream << "status " << result.status << "\nout: " << result.out << "\nerr: " << result.err;
}

RunningCommand::RunningCommand(std::vector<std::string> arguments, const CommandSetup& setup) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto connect = [&](int stream, std::optional<int> given, const std::string& file) {
    if (given) {
      posix_spawn_file_actions_adddup2(&actions, *given, stream);
    } else {
      posix_spawn_file_actions_addopen(&actions, stream, file.c_str(), O_RDWR, 0);
    }
  };
  connect(STDIN_FILENO, setup.input_descriptor, streams_.write("in", setup.input));
  connect(STDOUT_FILENO, setup.output_descriptor, streams_.write("out", ""));
  connect(STDERR_FILENO, setup.error_descriptor, streams_.write("err", ""));
  if (setup.folder) posix_spawn_file_actions_addchdir_np(&actions, setup.folder->c_str());

  // Tests that run as a background job would hand down an ignored Ctrl-C.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  arguments.insert(arguments.begin(), LPEXPLAIN_COMMAND);
  std::vector<std::string> environment = setup.environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);

  pid_t process = 0;
  const int error =
      posix_spawn(&process, LPEXPLAIN_COMMAND, &actions, &attributes,
                  null_terminated(arguments).data(), null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), LPEXPLAIN_COMMAND);
  process_ = process;
}

RunningCommand::~RunningCommand() {
  if (!process_) return;
  kill(*process_, SIGKILL);
  waitpid(*process_, nullptr, 0);
}

std::string RunningCommand::error_so_far() const { return read_file(streams_ / "err"); }

void RunningCommand::send(int signal) const { kill(process_.value(), signal); }

CommandResult RunningCommand::wait() {
  int status = 0;
  waitpid(std::exchange(process_, std::nullopt).value(), &status, 0);
  return {.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          .out = read_file(streams_ / "out"),
          .err = without_progress(error_so_far())};
}

CommandResult run_command(std::vector<std::string> arguments, const CommandSetup& setup) {
  return RunningCommand(std::move(arguments), setup).wait();
}

}  // namespace lpexplain::test
