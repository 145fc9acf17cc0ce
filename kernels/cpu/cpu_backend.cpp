// Highway compiles this file once for each instruction set, each in a namespace of its own.

#include "cpu/cpu_backend.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <span>
#include <tuple>

#include "base/threads.hpp"
#include "cpu/distinct_points.hpp"
#include "cpu/host_backend.hpp"
#include "cpu/scratch.hpp"
#include "cpu/targets.hpp"
#include "dispatch.hpp"
#include "rules/tree_node.hpp"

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
#include "cpu/level_readers-inl.h"
#include "cpu/forests-inl.h"
#include "cpu/blocks-inl.h"
#include "cpu/oddness-inl.h"
#include "cpu/product-inl.h"
#include "cpu/matrices-inl.h"
#include "cpu/ranking-inl.h"
#include "cpu/embedding-inl.h"
#include "cpu/matching-inl.h"
#include "cpu/solvers-inl.h"
#include "cpu/bins-inl.h"
// clang-format on

namespace kernels = lpexplain::cpu::HWY_NAMESPACE;

class CpuBackend final : public HostBackend {
 public:
  [[nodiscard]] std::string name() const override {
    return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
  }
  [[nodiscard]] bool is_host() const override { return true; }

  void score_pairs(const PairForests& job) override { kernels::score_pairs(job); }
  void score_neighbours(const PairForests& job) override { kernels::score_neighbours(job); }
  void score_rows(const RowForest& job) override { kernels::score_rows(job); }
  void check_values(const ValueChecks& job) override { kernels::check_values(job); }
  void measure_from_core(const CoreDistances& job) override { kernels::measure_from_core(job); }
  void measure_blocks(const BlockNeighbours& job) override { kernels::measure_blocks(job); }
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

  void bin_terms(const Binning& job) override { kernels::bin_terms(job); }
  void count_bins(const BinCounts& job) override { kernels::count_bins(job); }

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

std::unique_ptr<Backend> make_backend() { return LPX_RUNNABLE(make_target_backend).front()(); }

std::vector<std::unique_ptr<Backend>> make_every_backend() {
  std::vector<std::unique_ptr<Backend>> backends;
  for (const auto make : LPX_RUNNABLE(make_target_backend)) backends.push_back(make());
  return backends;
}

}  // namespace lpexplain::cpu
#endif
