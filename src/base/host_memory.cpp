#include "base/host_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace lpexplain {
namespace {

constexpr std::size_t kibibyte = 1024;

/// The number after the word `key` in one of the kernel's reports.
std::optional<std::size_t> reported(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (std::size_t number = 0; word == key && file >> number) return number;
  }
  return std::nullopt;
}

}  // namespace

std::size_t free_host_memory() {
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
  const auto keep_within = [&](std::size_t limit, std::size_t used) {
    bytes = std::min(bytes, limit - std::min(limit, used));
  };
  if (const auto available = reported("/proc/meminfo", "MemAvailable:")) {
    bytes = (*available + reported("/proc/meminfo", "SwapFree:").value_or(0)) * kibibyte;
  }
  for (const auto& [resource, key] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      keep_within(limit.rlim_cur, reported("/proc/self/status", key).value_or(0) * kibibyte);
    }
  }
  // The container's cached files give way, so they do not count as used.
  if (std::size_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    keep_within(limit, reported("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
  }
  return bytes;
}

void* allocate_huge_pages(std::size_t count) {
  void* const memory = std::aligned_alloc(huge_page, count * huge_page);
  if (memory != nullptr) madvise(memory, count * huge_page, MADV_HUGEPAGE);
  return memory;
}

}  // namespace lpexplain
