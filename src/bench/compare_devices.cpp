#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "bench/differences.hpp"
#include "lpexplain/bench.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/explain.hpp"
#include "pipeline/devices.hpp"
#include "pipeline/limits.hpp"
#include "support/lists.hpp"

namespace lpexplain {
namespace {

/// Each stage's median time, in the order that the stages ran.
using Timings = std::vector<std::pair<std::string, double>>;

struct BenchJob {
  const Table& table;
  const Outliers& outliers;
  const Options& options;
  const Context& context;

  [[nodiscard]] Context on(Device::Kind kind) const {
    Context chosen = context;
    chosen.device.kind = kind;
    chosen.on_timing = nullptr;
    chosen.on_notice = nullptr;
    return chosen;
  }

  [[nodiscard]] Explanation warm_up(Device::Kind kind, bool keep_arrays) const {
    Options kept = options;
    kept.keep_arrays = keep_arrays;
    return explain(table, outliers, kept, on(kind));
  }

  [[nodiscard]] Timings time(Device::Kind kind, std::size_t repeats) const {
    Timings timings;
    std::map<std::string, std::vector<double>, std::less<>> runs;
    Context timed = on(kind);
    timed.on_timing = [&](std::string_view stage, double seconds) {
      if (!runs.contains(stage)) timings.emplace_back(stage, 0);
      runs[std::string(stage)].push_back(seconds);
    };
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      const auto start = std::chrono::steady_clock::now();
      explain(table, outliers, options, timed);
      timed.on_timing(
          "total", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    for (auto& [stage, seconds] : timings) seconds = median_of<double>(runs[stage]);
    return timings;
  }
};

DeviceReport chosen_gpu(const Context& context) {
  if (context.device.kind == Device::Kind::cpu) return {"cuda", false, "the CPU was asked for"};
  DeviceReport gpu = report_gpu(context.device.index);
  if (!gpu.usable && context.device.kind == Device::Kind::cuda)
    throw DeviceError(why_unusable(gpu));
  return gpu;
}

}  // namespace

std::optional<bool> DeviceComparison::agree() const {
  if (!gpu.usable) return std::nullopt;
  return std::ranges::all_of(
      stages, [](const StageTimes& each) { return !each.difference || each.difference->agrees(); });
}

DeviceComparison compare_devices(const Table& table, const Outliers& outliers,
                                 const Options& options, std::size_t repeats,
                                 const Context& context) {
  require_within<std::size_t>("repeats", repeats, 1, 1000);
  if (outliers.rows.empty()) throw InputError("there are no outliers, so there is nothing to time");
  DeviceComparison result{
      .repeats = repeats, .cpu = report_cpu(context), .gpu = chosen_gpu(context)};
  const BenchJob job{table, outliers, options, context};

  std::map<std::string, Difference> differences;
  {
    const Explanation on_cpu = job.warm_up(Device::Kind::cpu, result.gpu.usable);
    result.rows = on_cpu.table.rows;
    result.features = on_cpu.features.size();
    result.outliers = on_cpu.outliers.size();
    if (result.gpu.usable)
      differences = stage_differences(on_cpu, job.warm_up(Device::Kind::cuda, true));
  }

  for (const auto& [stage, seconds] : job.time(Device::Kind::cpu, repeats)) {
    result.stages.push_back({stage, seconds, {}, {}});
    if (differences.contains(stage)) result.stages.back().difference = differences[stage];
  }
  result.automatic_seconds = result.stages.back().cpu_seconds;
  if (!result.gpu.usable) return result;

  for (const auto& [stage, seconds] : job.time(Device::Kind::cuda, repeats)) {
    const auto same = std::ranges::find(result.stages, stage, &StageTimes::stage);
    if (same != result.stages.end()) same->gpu_seconds = seconds;
  }
  result.automatic_seconds = job.time(Device::Kind::automatic, repeats).back().second;
  return result;
}

}  // namespace lpexplain
