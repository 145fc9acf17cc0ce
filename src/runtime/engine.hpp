#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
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
View<T> view_of(std::vector<T>& list) {
  return {list.data(), 1, list.size(), list.size()};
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
  void upload(View<From> from, View<T> to) const {
    backend.upload({from, to});
  }

  /// To the first rows of a matrix, as one block. What `from` does not cover of them is lost.
  template <class From, class T>
  void upload(View<From> from, const DeviceMatrix<T>& to) const {
    backend.upload({from, to.with_padding().slice_rows(0, from.rows)});
  }

  /// Takes a Matrix or a vector.
  template <class Host>
  [[nodiscard]] auto upload(const Host& host) const {
    const auto from = view_of(host);
    auto to = matrix<std::remove_cvref_t<decltype(*from.data)>>(from.rows, from.columns);
    upload(from, to);
    return to;
  }

  /// Lets `write` fill the first `rows` of `to` on the host: in place, if that is where the back
  /// end is.
  void fill(const DeviceMatrix<float>& to, std::size_t rows,
            const std::function<void(View<float>)>& write) const;

  // Each of these downloads waits once for a GPU, however many matrices it takes.

  template <class From, class T>
  void download(View<From> from, View<T> to) const {
    backend.download({{from, to}});
  }

  template <class T>
  [[nodiscard]] Matrix<std::remove_const_t<T>> download(View<T> from) const {
    return std::get<0>(download_all(from));
  }

  template <class... T>
  [[nodiscard]] auto download_all(View<T>... from) const {
    std::tuple to{Matrix<std::remove_const_t<T>>(from.rows, from.columns)...};
    std::apply([&](auto&... each) { backend.download({{from, view_of(each)}...}); }, to);
    return to;
  }

  /// Takes a vector of views or of DeviceMatrices.
  template <class Views>
  [[nodiscard]] auto download_each(const Views& from) const {
    std::vector<Matrix<std::remove_cvref_t<decltype(*from[0].data)>>> to;
    std::vector<Transfer> transfers;
    to.reserve(from.size());
    transfers.reserve(from.size());
    for (const auto& each : from)
      transfers.emplace_back(each, view_of(to.emplace_back(each.rows, each.columns)));
    backend.download(transfers);
    return to;
  }

  /// A single row or column.
  template <class T>
  [[nodiscard]] std::vector<std::remove_const_t<T>> download_list(View<T> from) const {
    std::vector<std::remove_const_t<T>> to(from.rows * from.columns);
    download(from, View<std::remove_const_t<T>>{to.data(), from.rows, from.columns, from.columns});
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
  /// Cuts jobs that can share their waits into batches: one for each on the host, where they run
  /// side by side, and one for all on a GPU.
  void for_each_batch(std::size_t count,
                      const std::function<void(std::size_t begin, std::size_t end)>& batch) const;
  /// Runs two jobs that would each leave threads idle: side by side on the host, in turn on a GPU.
  /// `second` must use the hooks that it is given, and is not stopped unless `first` is.
  void run_both(const std::function<void()>& first,
                const std::function<void(const Context&)>& second) const;
  /// The engine for a loop that needs an answer after each pass over so many cells. That is the
  /// host, if it would be through them before a GPU had answered.
  [[nodiscard]] Engine for_steps_over(std::size_t cells) const;
  /// `matrix`, from this engine's back end to `other`'s.
  [[nodiscard]] DeviceMatrix<float> hand_over(DeviceMatrix<float> matrix,
                                              const Engine& other) const;

  /// How many units of work to do between two looks at the caller's hooks, given the units that one
  /// core does in a tenth of a second.
  [[nodiscard]] double slice_of_work(double core_units) const;
};

inline Factor transposed(View<const float> matrix) { return {matrix, true}; }

}  // namespace lpexplain
