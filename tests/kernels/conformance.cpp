#include "kernels/conformance.hpp"

#include <algorithm>
#include <cctype>

#include "cpu/cpu_backend.hpp"

namespace lpexplain {
namespace {

std::string test_name(const Backend& backend) {
  std::string name = backend.name();
  std::erase_if(name, [](char letter) { return std::isalnum(letter) == 0; });
  return name;
}

std::vector<std::string> backend_names() {
  std::vector<std::string> names;
  for (const auto& backend : cpu::make_every_backend()) names.push_back(test_name(*backend));
  return names;
}

}  // namespace

void Conformance::SetUp() {
  for (auto& backend : cpu::make_every_backend()) {
    if (test_name(*backend) == GetParam()) backend_ = std::move(backend);
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Conformance, testing::ValuesIn(backend_names()),
                         [](const auto& each) { return each.param; });

}  // namespace lpexplain
