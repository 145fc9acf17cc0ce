#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace lpexplain {

/// A dense matrix in host memory, stored row by row.
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, const T& fill = T{})
      : rows_(rows), columns_(columns), cells_(rows * columns, fill) {}

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] bool empty() const { return cells_.empty(); }

  T& operator()(std::size_t row, std::size_t column) { return cells_[row * columns_ + column]; }
  const T& operator()(std::size_t row, std::size_t column) const {
    return cells_[row * columns_ + column];
  }

  std::span<T> row(std::size_t index) { return cells().subspan(index * columns_, columns_); }
  [[nodiscard]] std::span<const T> row(std::size_t index) const {
    return cells().subspan(index * columns_, columns_);
  }

  std::span<T> cells() { return cells_; }
  [[nodiscard]] std::span<const T> cells() const { return cells_; }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T> cells_;
};

}  // namespace lpexplain
