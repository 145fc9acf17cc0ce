#include "runtime/engine.hpp"

#include <atomic>
#include <string_view>
#include <utility>

#include "base/host_memory.hpp"
#include "base/progress.hpp"
#include "cpu/cpu_backend.hpp"

namespace lpexplain {

void Engine::fill(const DeviceMatrix<float>& to, std::size_t rows,
                  const std::function<void(View<float>)>& write) const {
  if (backend.is_host()) return write(to.slice_rows(0, rows));
  // Not cleared, so that the writer's threads share the first touch of its pages.
  const auto cells = std::make_unique_for_overwrite<float[]>(rows * to.columns);
  const View<float> on_host{cells.get(), rows, to.columns, to.columns};
  write(on_host);
  upload(on_host, to);
}

DeviceMatrix<float> Engine::product(Factor left, Factor right) const {
  auto result = matrix(left.transposed ? left.matrix.columns : left.matrix.rows,
                       right.transposed ? right.matrix.rows : right.matrix.columns);
  backend.multiply({left, right, result});
  return result;
}

DeviceMatrix<float> Engine::gather(View<const float> from, const std::vector<std::int32_t>& rows,
                                   const std::vector<std::int32_t>& columns) const {
  const auto row_list = rows.empty() ? DeviceMatrix<std::int32_t>() : upload(rows);
  const auto column_list = columns.empty() ? DeviceMatrix<std::int32_t>() : upload(columns);
  auto to = matrix(rows.empty() ? from.rows : rows.size(),
                   columns.empty() ? from.columns : columns.size());
  backend.gather({from, row_list.data, column_list.data, to});
  return to;
}

std::vector<float> Engine::row_sums(View<const float> of) const {
  const auto ones = upload(std::vector<float>(of.columns, 1));
  return download_list(product({of}, transposed(ones)).view());
}

void Engine::gram_to_closeness(View<float> gram) const {
  // Read as one long row, the matrix gives up its diagonal without a trip to the host.
  std::vector<std::int32_t> diagonal(gram.rows);
  for (std::size_t k = 0; k < gram.rows; ++k)
    diagonal[k] = static_cast<std::int32_t>(k * (gram.stride + 1));
  const std::size_t cells = gram.rows * gram.stride;
  const auto square_norms = gather({gram.data, 1, cells, cells}, {}, diagonal);
  backend.update_cells(gram, Closeness{square_norms.data});
}

std::size_t Engine::room_for(std::size_t wanted) const {
  // A GPU's tile often has a copy on the host.
  const std::size_t room =
      wanted <= surely_free ? wanted : std::min(wanted, free_host_memory() / 4);
  return backend.is_host() ? room : std::min(room, backend.free_memory() / 4);
}

void Engine::for_each_job(std::size_t count, const std::function<void(std::size_t)>& job) const {
  if (backend.is_host()) {
    parallel_for(count, job);
  } else {
    for (std::size_t index = 0; index < count; ++index) job(index);
  }
}

void Engine::for_each_batch(std::size_t count,
                            const std::function<void(std::size_t, std::size_t)>& batch) const {
  if (count > 0) parallel_blocks(count, backend.is_host() ? 1 : count, batch);
}

void Engine::run_both(const std::function<void()>& first,
                      const std::function<void(const Context&)>& second) const {
  if (!backend.is_host() || thread_count() == 1) {
    first();
    return second(context);
  }
  // The caller's hooks belong to the caller's thread, so they hear of `second` afterwards.
  std::vector<std::pair<std::string_view, double>> timings;
  std::atomic<bool> abandoned = false;
  const Context deferred{.on_timing = [&](std::string_view stage,
                                          double seconds) { timings.emplace_back(stage, seconds); },
                         .should_stop = [&] { return abandoned.load(); }};
  side_by_side(
      first, [&] { second(deferred); }, abandoned);
  for (const auto& [stage, seconds] : timings) Progress(context, stage).finish(seconds);
}

Engine Engine::for_steps_over(std::size_t cells) const {
  constexpr std::size_t cells_in_a_round_trip = std::size_t{1} << 20;
  if (backend.is_host() || cells > cells_in_a_round_trip) return *this;
  static const std::unique_ptr<Backend> host = cpu::make_backend();
  return {*host, context, seed};
}

DeviceMatrix<float> Engine::hand_over(DeviceMatrix<float> matrix, const Engine& other) const {
  if (&other.backend == &backend) return matrix;
  return other.upload(download(matrix));
}

double Engine::slice_of_work(double core_units) const {
  constexpr double cores_in_a_gpu = 128;
  return core_units * (backend.is_host() ? static_cast<double>(thread_count()) : cores_in_a_gpu);
}

}  // namespace lpexplain
