#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "backend.hpp"

namespace lpexplain {

/// A matrix in a back end's memory. Its cells start uninitialised. It may be freed while operations
/// on it are still under way.
template <class T>
class DeviceMatrix : public View<T> {
 public:
  DeviceMatrix() = default;
  DeviceMatrix(Backend& backend, std::size_t row_count, std::size_t column_count)
      : View<T>{nullptr, row_count, column_count, round_up(column_count, row_alignment)},
        memory_(backend.allocate(row_count * this->stride * sizeof(T)), Release{&backend}) {
    this->data = static_cast<T*>(memory_.get());
  }

  [[nodiscard]] View<T> view() const { return *this; }

 private:
  struct Release {
    Backend* backend;
    void operator()(void* memory) const { backend->release(memory); }
  };
  std::unique_ptr<void, Release> memory_;
};

/// Backend::copy, for cells of any type.
template <class From, class T>
void copy_cells(Backend& backend, View<From> from, View<T> to) {
  static_assert(std::is_same_v<std::remove_const_t<From>, T>);
  constexpr std::size_t size = sizeof(T);
  backend.copy(
      {reinterpret_cast<const std::byte*>(from.data), from.rows, from.columns * size,
       from.stride * size},
      {reinterpret_cast<std::byte*>(to.data), to.rows, to.columns * size, to.stride * size});
}

}  // namespace lpexplain
