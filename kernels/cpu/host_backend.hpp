#pragma once

#include <chrono>
#include <cstring>

#include "backend.hpp"
#include "cpu/scratch.hpp"
#include "support/small_algebra.hpp"

namespace lpexplain::cpu {

/// The part of a back end on the host that needs no vector instructions.
class HostBackend : public Backend {
 public:
  void* allocate(std::size_t bytes) override { return ::operator new(bytes, cache_line); }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }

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
