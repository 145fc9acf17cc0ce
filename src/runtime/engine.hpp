#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/threads.hpp"
#include "device_matrix.hpp"
#include "lpexplain/context.hpp"
#include "lpexplain/matrix.hpp"

namespace lpexplain {

template <class T>
View<T> view_of(Matrix<T>& matrix) {
  return {matrix.cells().data(), matrix.rows(), matrix.columns(), matrix.columns()};
}

template <class T>
View<const T> view_of(const Matrix<T>& matrix) {
  return {matrix.cells().data(), matrix.rows(), matrix.columns(), matrix.columns()};
}

template <class T>
View<const T> view_of(const std::vector<T>& list) {
  return {list.data(), 1, list.size(), list.size()};
}

/// What every stage runs on: a back end, the caller's hooks and the seed.
struct Engine {
  Backend& backend;
  const Context& context;
  std::uint64_t seed = 0;

  template <class T = float>
  [[nodiscard]] DeviceMatrix<T> matrix(std::size_t rows, std::size_t columns) const {
    return {backend, rows, columns};
  }

  template <class From, class T>
  void copy(View<From> from, View<T> to) const {
    copy_cells(backend, from, to);
  }

  /// Takes a Matrix or a vector.
  template <class Host>
  [[nodiscard]] auto upload(const Host& host) const {
    const auto from = view_of(host);
    auto to = matrix<std::remove_cvref_t<decltype(*from.data)>>(from.rows, from.columns);
    copy(from, to.view());
    return to;
  }

  /// Lets `write` fill `to` on the host: in place, if that is where the back end is.
  void fill(View<float> to, const std::function<void(View<float>)>& write) const;

  template <class T>
  [[nodiscard]] Matrix<std::remove_const_t<T>> download(View<T> from) const {
    Matrix<std::remove_const_t<T>> to(from.rows, from.columns);
    if (!to.empty()) copy(from, view_of(to));
    return to;
  }

  /// A single row or column.
  template <class T>
  [[nodiscard]] std::vector<std::remove_const_t<T>> download_list(View<T> from) const {
    std::vector<std::remove_const_t<T>> to(from.rows * from.columns);
    copy(from, View<std::remove_const_t<T>>{to.data(), from.rows, from.columns, from.columns});
    return to;
  }

  [[nodiscard]] DeviceMatrix<float> product(Factor left, Factor right) const;
  /// These rows and columns of `from`. An empty list takes them all.
  [[nodiscard]] DeviceMatrix<float> gather(View<const float> from,
                                           const std::vector<std::int32_t>& rows,
                                           const std::vector<std::int32_t>& columns) const;
  [[nodiscard]] std::vector<float> row_sums(View<const float> of) const;
  /// Turns the Gram matrix of some points into 1 / (1 + their distance).
  void gram_to_closeness(View<float> gram) const;

  /// The bytes to give a tile of work: those `wanted`, or a share of what is free. Results must not
  /// depend on it.
  [[nodiscard]] std::size_t room_for(std::size_t wanted) const;

  /// Runs jobs that each use the back end: side by side on the host, in turn on a GPU.
  void for_each_job(std::size_t count, const std::function<void(std::size_t)>& job) const;
  /// How many units of work to do between two looks at the caller's hooks, given the units that one
  /// core does in a tenth of a second.
  [[nodiscard]] double slice_of_work(double core_units) const;
};

inline Factor transposed(View<const float> matrix) { return {matrix, true}; }

}  // namespace lpexplain
