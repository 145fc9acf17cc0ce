// Highway compiles this file once for each instruction set, each in a namespace of its own.

#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <span>

#include "cpu/scratch.hpp"
#include "dispatch.hpp"
#include "rules/tree_node.hpp"
#include "support/small_algebra.hpp"
#include "support/threads.hpp"

// Left out: near twins of other targets, and those whose vectors have no fixed size.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/cpu_backend.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file again.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpexplain::cpu::HWY_NAMESPACE {

// clang-format off
#include "cpu/lanes-inl.h"
#include "rules/all-inl.h"
#include "cpu/tree_grower-inl.h"
#include "cpu/forests-inl.h"
#include "cpu/product-inl.h"
#include "cpu/matrices-inl.h"
#include "cpu/ranking-inl.h"
#include "cpu/embedding-inl.h"
#include "cpu/matching-inl.h"
#include "cpu/solvers-inl.h"
// clang-format on

namespace kernels = lpexplain::cpu::HWY_NAMESPACE;

class CpuBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override {
    return std::string("CPU, ") +
           (HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET));
  }
  [[nodiscard]] bool is_host() const override { return true; }

  void* allocate(std::size_t bytes) override { return ::operator new(bytes, cache_line); }
  void release(void* memory) noexcept override { ::operator delete(memory, cache_line); }
  void copy(View<const std::byte> from, View<std::byte> to) override {
    for (std::size_t row = 0; row < to.rows; ++row) {
      std::memcpy(to.row(row), from.row(row), to.columns);
    }
  }
  void wait() override {}

  void score_pairs(const PairForests& job) override { kernels::score_pairs(job); }
  void score_rows(const RowForest& job) override { kernels::score_rows(job); }
  void gather(const Gather& job) override { kernels::gather(job); }
  void multiply(const Product& job) override { kernels::multiply(job); }
  void update_cells(View<float> matrix, const CellUpdate& update) override {
    std::visit([&](const auto& chosen) { kernels::update_cells(matrix, chosen); }, update);
  }
  void rank_rows(const Ranking& job) override { kernels::rank_rows(job); }
  void sum_groups(const GroupSums& job) override {
    with_term(job.term, [&](auto term) { kernels::sum_groups<term()>(job); });
  }
  Range positive_range(View<const float> matrix) override {
    return kernels::positive_range(matrix);
  }
  void solve_symmetric(View<double> matrix, double* eigenvalues) override {
    solve_symmetric_on_host(matrix, eigenvalues);
  }
  void walk(const Walks& job) override { kernels::walk(job); }
  void step_adagrad(const AdagradStep& job) override { kernels::step_adagrad(job); }
  void match(const Matchings& job) override { kernels::match(job); }
  void find_nearest_axes(const NearestAxes& job) override { kernels::find_nearest_axes(job); }
  void fill_levels(const FillLevels& job) override { kernels::fill_levels(job); }
};

std::unique_ptr<Backend> make_target_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace lpexplain::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpexplain::cpu {

// Highway's own dispatch needs its shared library, which spends 2.6 ms at load on calibrating a
// timer. That is a quarter of a small run, so the compiler's view of the processor chooses instead.
std::vector<std::unique_ptr<Backend>> make_every_backend() {
  std::vector<std::unique_ptr<Backend>> backends;
#if HWY_TARGETS & HWY_AVX3
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    backends.push_back(N_AVX3::make_target_backend());
  }
#endif
#if HWY_TARGETS & HWY_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    backends.push_back(N_AVX2::make_target_backend());
  }
#endif
#if HWY_TARGETS & HWY_SSE4
  if (__builtin_cpu_supports("sse4.2")) backends.push_back(N_SSE4::make_target_backend());
#endif
  backends.push_back(HWY_STATIC_DISPATCH(make_target_backend)());
  return backends;
}

std::unique_ptr<Backend> make_backend() { return std::move(make_every_backend().front()); }

}  // namespace lpexplain::cpu
#endif
