#include "runtime/engine.hpp"

#include "base/host_memory.hpp"

namespace lpexplain {

void Engine::fill(View<float> to, const std::function<void(View<float>)>& write) const {
  if (backend.is_host()) return write(to);
  Matrix<float> on_host(to.rows, to.columns);
  write(view_of(on_host));
  copy(view_of(on_host), to);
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
  // By way of the host: within a GPU, CUDA does not promise a copy with the diagonal's pitch.
  const auto square_norms = upload(download_list(gram.diagonal()));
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

double Engine::slice_of_work(double core_units) const {
  constexpr double cores_in_a_gpu = 128;
  return core_units * (backend.is_host() ? static_cast<double>(thread_count()) : cores_in_a_gpu);
}

}  // namespace lpexplain
