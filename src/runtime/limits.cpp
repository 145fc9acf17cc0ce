#include "runtime/limits.hpp"

#include <algorithm>

#include "base/host_memory.hpp"
#include "jobs.hpp"

namespace lpexplain {

void require_forest(std::size_t trees, std::size_t sample) {
  require_within<std::size_t>("trees", trees, 1, 100'000);
  require_within<std::size_t>("sample", sample, 2, largest_sample);
}

std::string memory_shortage(double needed, double free, std::string_view what,
                            std::string_view remedy) {
  const auto size = [](double bytes) {
    return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6)
                       : fmt::format("{:.1f} GB", bytes / 1e9);
  };
  return fmt::format("{} would need {} of memory, and {} are free: {}", what, size(needed),
                     size(free), remedy);
}

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  if (bytes <= surely_free) return;
  if (const auto free = static_cast<double>(free_host_memory()); bytes > free) {
    throw InputError(memory_shortage(bytes, free, what, remedy));
  }
}

}  // namespace lpexplain
