#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

#include "view.hpp"

namespace lpexplain::cpu {

inline constexpr std::align_val_t cache_line{64};

/// A kernel's own uninitialised matrix, padded and aligned like the back end's.
template <class T>
class Scratch : public View<T> {
 public:
  Scratch(std::size_t row_count, std::size_t column_count)
      : View<T>{nullptr, row_count, column_count, round_up(column_count, row_alignment)} {
    this->data = static_cast<T*>(::operator new(row_count* this->stride * sizeof(T), cache_line));
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { ::operator delete(this->data, cache_line); }
};

/// Sets every cell, padding included.
template <class T>
void fill(View<T> matrix, T value) {
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    std::fill_n(matrix.row(row), round_up(matrix.columns, row_alignment), value);
  }
}

/// How many rows of `columns` cells are worth handing to another thread.
inline std::size_t rows_per_task(std::size_t columns) {
  constexpr std::size_t cells_per_task = 1 << 15;
  return round_up(divide_up(cells_per_task, columns), row_alignment);
}

}  // namespace lpexplain::cpu
