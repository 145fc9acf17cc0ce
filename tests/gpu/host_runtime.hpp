#pragma once

// Runs the CUDA back end without a GPU: the same kernels, launches and sizes, with one host thread
// playing each team's lanes in turn.

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "cpu/host_backend.hpp"
#include "cuda/gpu_backend.hpp"

namespace lpexplain::gpu {

template <int Width>
class HostTeam {
 public:
  static constexpr int width = Width;

  template <class T>
  struct Each {
    T values[Width];
    T& operator[](int lane) { return values[lane]; }
  };

  /// Lanes go first up and then down, so that a body that relies on their order fails.
  template <class Body>
  void each(const Body& body) const {
    downward_ = !downward_;
    for (int k = 0; k < Width; ++k) body(downward_ ? Width - 1 - k : k);
  }

  template <class Body>
  void once(const Body& body) const {
    body();
  }

  void add(float& cell, float amount) const { cell += amount; }

  template <class T>
  [[nodiscard]] T read(const Each<T>& each, int lane) const {
    return each.values[lane];
  }

  [[nodiscard]] std::uint32_t ballot(const Each<bool>& each) const {
    std::uint32_t bits = 0;
    for (int lane = 0; lane < Width; ++lane) bits |= each.values[lane] ? 1U << lane : 0;
    return bits;
  }

  [[nodiscard]] float min(const Each<float>& each) const { return each.values[lowest(each)]; }

  template <class T>
  [[nodiscard]] T max(const Each<T>& each) const {
    return *std::max_element(each.values, each.values + Width);
  }

  [[nodiscard]] float sum(const Each<float>& each) const {
    return std::accumulate(each.values, each.values + Width, 0.0F);
  }

  [[nodiscard]] int lowest(const Each<float>& each) const {
    return static_cast<int>(std::min_element(each.values, each.values + Width) - each.values);
  }

  void running_sum(Each<std::uint32_t>& each) const {
    std::partial_sum(each.values, each.values + Width, each.values);
  }

 private:
  mutable bool downward_ = false;
};

class HostRuntime : public cpu::HostBackend {
 public:
  [[nodiscard]] std::string name() const override { return "CUDA kernels on the host"; }

  /// Fresh memory has all bits set, so that what a kernel leaves unwritten shows.
  void* allocate(std::size_t bytes) override {
    return std::memset(HostBackend::allocate(bytes), 0xFF, bytes);
  }

  /// Refuses what a GPU would. Teams run last first, each on fresh scratch of the exact size.
  template <class Kernel>
  void launch(const Kernel& kernel) {
    constexpr std::size_t shared_memory = 64 << 10;
    const std::size_t bytes = kernel.scratch_bytes();
    if (kernel.teams() == 0) throw std::logic_error("an empty grid");
    if (!may_overflow<Kernel> &&
        bytes * threads_per_block<Kernel> / Kernel::width > shared_memory) {
      throw std::logic_error("too much shared memory");
    }
    std::vector<std::byte> scratch(bytes);
    for (std::size_t index = kernel.teams(); index-- > 0;) {
      std::ranges::fill(scratch, std::byte{0xFF});
      kernel(HostTeam<Kernel::width>(), index, scratch.data());
    }
  }

  /// As the BLAS standard defines it.
  static void sgemm(const Sgemm& call) {
    if (call.lda < (call.transpose_a ? call.k : call.m) ||
        call.ldb < (call.transpose_b ? call.n : call.k) || call.ldc < call.m) {
      throw std::logic_error("a leading dimension is too small");
    }
    std::vector<double> sums;
    for (std::size_t j = 0; j < call.n; ++j) {
      sums.assign(call.m, 0);
      for (std::size_t k = 0; k < call.k; ++k) {
        const double b = call.b[call.transpose_b ? j + k * call.ldb : k + j * call.ldb];
        for (std::size_t i = 0; i < call.m; ++i) {
          sums[i] += b * call.a[call.transpose_a ? k + i * call.lda : i + k * call.lda];
        }
      }
      for (std::size_t i = 0; i < call.m; ++i) {
        float& c = call.c[i + j * call.ldc];
        c = static_cast<float>(call.alpha * sums[i] + (call.beta == 0 ? 0 : call.beta * c));
      }
    }
  }

  static Range join_ranges(const Range* ranges, std::size_t count) {
    return std::accumulate(ranges, ranges + count, empty_range, JoinRanges());
  }
};

}  // namespace lpexplain::gpu
