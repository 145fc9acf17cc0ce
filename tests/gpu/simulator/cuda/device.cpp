#include "gpu/simulator/cuda/device.hpp"

#include <sysexits.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "gpu/simulator/ptx/text.hpp"
#include "gpu/simulator/variables.hpp"

namespace lpexplain::simulator {

void report_and_exit(const Finding& finding) {
  std::fprintf(stderr, "GPU simulator: %s\n", finding.what());
  std::fflush(nullptr);
  std::_Exit(EX_SOFTWARE);
}

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* const text = std::getenv(variable);
  return text == nullptr ? otherwise : parse_number(text);
}

Device& Device::instance() {
  static Device device;
  return device;
}

HostThread& Device::host_thread() {
  thread_local HostThread thread;
  return thread;
}

Device::~Device() {  // NOLINT(bugprone-exception-escape): making this JSON throws nothing.
  try {
    require_all_memory_freed();
    if (!has_any("pool")) require_closed();  // A GPU may stay open until the process ends.
    if (const char* const file = std::getenv(variable::statistics)) {
      if (!(std::ofstream(file) << to_json(statistics) << std::flush)) {
        throw Finding("no statistics", "{} cannot be written", file);
      }
    }
  } catch (const Finding& finding) {
    report_and_exit(finding);
  }
}

std::size_t Device::shared_bytes() const {
  // Of the GPUs that run sm_80's code, sm_86 and sm_89 have the least.
  const std::size_t kibibytes = architecture >= 90 ? 227 : architecture >= 80 ? 99 : 64;
  return kibibytes << 10U;
}

Resource& Device::resource(const void* handle, std::string_view kind) {
  const auto found = resources_.find(handle);
  if (found == resources_.end() || found->second->kind != kind) {
    throw Finding("bad call", "the {} was never made, or has been destroyed", kind);
  }
  return *found->second;
}

void Device::destroy(const void* handle, std::string_view kind) {
  require_stream(resource(handle, kind).stream);
  resources_.erase(handle);
}

bool Device::has_any(std::string_view kind) const {
  return std::ranges::any_of(resources_,
                             [&](const auto& entry) { return entry.second->kind == kind; });
}

void Device::require_stream(const void* stream) {
  if (stream != nullptr) resource(stream, "stream");
}

void Device::require_closed() const {
  require_all_memory_freed();
  if (!pinned.empty()) throw Finding("leak", "pinned memory was never freed");
  for (const auto& [handle, left] : resources_) {
    throw Finding("leak", "a {} was never destroyed", left->kind);
  }
}

void Device::require_all_memory_freed() const {
  if (memory.used_bytes() == 0) return;
  throw Finding("leak", "{} bytes of device memory were never freed", memory.used_bytes());
}

}  // namespace lpexplain::simulator
