#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/simulator/finding.hpp"
#include "gpu/simulator/ptx/allocation.hpp"
#include "gpu/simulator/ptx/ordering.hpp"

namespace lpexplain::simulator {

/// A device's allocations. Each lies in the middle of a window of addresses that no other ever
/// gets, so neither an overrun nor a stale pointer can land in a neighbour. The addresses are not
/// canonical, so host code that follows one crashes.
class GlobalMemory {
 public:
  struct Place {
    Allocation& allocation;
    std::uint64_t offset;
  };

  static bool holds(std::uint64_t address) { return address >> 62U == tag >> 62U; }

  std::uint64_t allocate(std::size_t bytes) {
    const std::uint64_t start = tag + allocations_.size() * window + window / 2;
    allocations_.push_back(std::make_unique<Allocation>("global", bytes));
    used_bytes_ += bytes;
    return start;
  }

  void release(std::uint64_t address) {
    const Place place = find(address);
    if (place.offset != 0) throw Finding("bad pointer", "a free from inside an allocation");
    used_bytes_ -= place.allocation.size();
    allocations_[(address - tag) / window].reset();
  }

  [[nodiscard]] Place find(std::uint64_t address) const {
    const std::uint64_t index = (address - tag) / window;
    if (index >= allocations_.size()) {
      throw Finding("bad pointer", "{:#x} is not in device memory", address);
    }
    if (!allocations_[index]) throw Finding("bad pointer", "the memory has been freed");
    return {*allocations_[index], address % window - window / 2};
  }

  [[nodiscard]] std::size_t used_bytes() const { return used_bytes_; }

  /// The clock of the allocations' histories, which runs on from launch to launch.
  Ordering order;

 private:
  static constexpr std::uint64_t tag = std::uint64_t{1} << 62U, window = std::uint64_t{1} << 36U;

  std::vector<std::unique_ptr<Allocation>> allocations_;
  std::size_t used_bytes_ = 0;
};

}  // namespace lpexplain::simulator
