#include "tasks/bench/crossover.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/threads.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "tasks/bench/timing.hpp"
#include "tasks/explain/job_size.hpp"

namespace lpexplain {
namespace {

struct TableSize {
  std::size_t rows, features, outliers;
};

constexpr auto raced_sizes = std::to_array<TableSize>({{500, 4, 40},
                                                       {2'000, 6, 100},
                                                       {10'000, 10, 200},
                                                       {10'000, 16, 500},
                                                       {20'000, 24, 1'500},
                                                       {50'000, 32, 4'000},
                                                       {100'000, 48, 6'000},
                                                       {100'000, 64, 10'000},
                                                       {100'000, 100, 10'000},
                                                       {100'000, 120, 20'000},
                                                       {200'000, 150, 30'000},
                                                       {200'000, 180, 50'000}});

PlantedTable table_of(const TableSize& size, const Context& context) {
  const std::size_t groups = std::min<std::size_t>(5, size.features / 2);
  return generate({Fault::marginal, std::vector<std::size_t>(groups, size.outliers / groups),
                   size.rows, size.features},
                  context);
}

double time_on(Device::Kind kind, const PlantedTable& table, const Options& options,
               const Context& context) {
  const Context chosen = quietly_on(kind, context);
  return seconds_for([&] { explain(ArrayTable(table.values), table.outliers, options, chosen); });
}

double expected_cpu_seconds(const TableSize& size, const Options& options, const Context& context) {
  const JobSize job{options, static_cast<RowNumber>(size.rows), size.features, size.outliers};
  double threads = 1;
  with_threads(context.threads, [&] { threads = static_cast<double>(thread_count()); });
  return job.core_seconds() / threads;
}

Trial race_at(const TableSize& size, const Options& options, double start_seconds,
              const Context& context) {
  Trial trial{static_cast<RowNumber>(size.rows), size.features, size.outliers,
              expected_cpu_seconds(size, options, context)};
  const PlantedTable table = table_of(size, context);
  trial.cpu_seconds = time_on(Device::Kind::cpu, table, options, context);
  trial.gpu_seconds = start_seconds + time_on(Device::Kind::cuda, table, options, context);
  return trial;
}

}  // namespace

double time_first_gpu_use(const Context& context) {
  const PlantedTable tiny = table_of(raced_sizes[0], context);
  const Options few_trees{.score = {.trees = 4}};
  const double first = time_on(Device::Kind::cuda, tiny, few_trees, context);
  return std::max(0.0, first - time_on(Device::Kind::cuda, tiny, few_trees, context));
}

std::vector<Trial> race_devices(Options options, double start_seconds, double most_seconds,
                                const Context& context) {
  // These two are about the groups of the caller's own table.
  options.groups.count.reset();
  options.select.theta.clear();
  std::vector<Trial> trials;
  double spent = 0, last = 0;
  for (const TableSize& size : raced_sizes) {
    if (!trials.empty()) {
      const double growth =
          expected_cpu_seconds(size, options, context) / trials.back().expected_cpu_seconds;
      if (spent + growth * last > most_seconds) break;
    }
    try {
      last = seconds_for([&] { trials.push_back(race_at(size, options, start_seconds, context)); });
    } catch (const InputError&) {
      break;  // The table is too large for this machine's memory.
    }
    if (trials.back().gpu_wins()) break;
    spent += last;
  }
  return trials;
}

std::optional<double> Crossover::least_cpu_seconds() const {
  const auto won = std::ranges::find_if(trials, &Trial::gpu_wins);
  if (won == trials.end()) return std::nullopt;
  if (won == trials.begin()) return won->expected_cpu_seconds;
  const Trial& lost = *(won - 1);
  const double behind = lost.gpu_seconds - lost.cpu_seconds;
  const double ahead = won->cpu_seconds - won->gpu_seconds;
  return std::lerp(lost.expected_cpu_seconds, won->expected_cpu_seconds, behind / (behind + ahead));
}

}  // namespace lpexplain
