#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <cstring>

#include "backend.hpp"
#include "cpu/scratch.hpp"
#include "support/small_algebra.hpp"

namespace lpexplain::cpu {

/// The part of a back end on the host that needs no vector instructions.
class HostBackend : public Backend {
 public:
  void* allocate(std::size_t bytes) override {
    // One fault for a huge page costs less than a tenth of those for its small pages.
    constexpr std::size_t huge_page = 2 << 20;
    const bool huge = bytes >= huge_page / 2;
    const std::size_t alignment = huge ? huge_page : static_cast<std::size_t>(cache_line);
    const std::size_t size = round_up(std::max<std::size_t>(bytes, 1), alignment);
    void* const memory = std::aligned_alloc(alignment, size);
    if (memory == nullptr) throw std::bad_alloc();
    if (huge) madvise(memory, size, MADV_HUGEPAGE);
    return memory;
  }

  void release(void* memory) noexcept override { std::free(memory); }

  void copy(View<const std::byte> from, View<std::byte> to) override {
    for (std::size_t row = 0; row < to.rows; ++row) {
      std::memcpy(to.row(row), from.row(row), to.columns);
    }
  }

  void wait() override {}

  double seconds_for(const std::function<void()>& work) override {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  void solve_symmetric(View<double> matrix, double* eigenvalues) override {
    solve_symmetric_on_host(matrix, eigenvalues);
  }
};

}  // namespace lpexplain::cpu
