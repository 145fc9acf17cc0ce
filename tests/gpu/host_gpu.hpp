#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace lpexplain::test {

/// Sets an environment variable until the end of the scope.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* const before = std::getenv(name)) before_ = before;
    setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Until the end of the scope, cuda:0 is the CUDA kernels run on the host, with host_module.cpp's
/// `fault`.
struct HostGpu {
  explicit HostGpu(const std::string& fault = "") : fault_("LPEXPLAIN_TEST_FAULT", fault) {}

 private:
  ScopedVariable module_{"LPEXPLAIN_CUDA_MODULE", LPEXPLAIN_HOST_MODULE};
  ScopedVariable fault_;
};

}  // namespace lpexplain::test
