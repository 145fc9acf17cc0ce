// A kernel that no test launches is a kernel that nothing checks.

#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>

#include "gpu/test_gpus.hpp"
#include "support/files.hpp"

namespace lpexplain {
namespace {

/// CTest gives each test a process, so none sees what the others launch. This runs them all in one.
int run_conformance_suite(const std::string& backend) {
  std::string program = "/proc/self/exe", brief = "--gtest_brief=1";
  std::string filter = "--gtest_filter=Every/Conformance.*/" + backend;
  const std::array<char*, 4> arguments{program.data(), brief.data(), filter.data(), nullptr};
  pid_t child = 0;
  int status = -1;
  if (posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments.data(), environ) == 0) {
    waitpid(child, &status, 0);
  }
  return status;
}

class Coverage : public testing::TestWithParam<std::string> {};

TEST_P(Coverage, TheConformanceSuiteLaunchesEveryKernel) {
  SKIP_WITHOUT_SIMULATOR();
  const test::TempFolder folder;
  const test::ScopedVariable statistics(simulator::variable::statistics, folder / "counts.json");
  ASSERT_EQ(run_conformance_suite(GetParam()), 0);

  const auto counts = nlohmann::json::parse(test::read_file(folder / "counts.json"));
  std::vector<std::string> never_launched;
  for (const auto& kernel : counts.at("kernels")) {
    if (kernel.at("launches") == 0) never_launched.push_back(kernel.at("name"));
  }
  // CUB only asks for this one's attributes, to learn the PTX's version.
  EXPECT_THAT(never_launched, testing::ElementsAre("EmptyKernel<void>"));
}

INSTANTIATE_TEST_SUITE_P(Every, Coverage, testing::ValuesIn(test::simulators),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace lpexplain
