#pragma once

// What the two kinds of likelihood, Multinomial and Gaussian, are given.

#include <cstddef>
#include <vector>

#include "lpexplain/bayes.hpp"
#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// One column of a batch.
class ColumnCells {
 public:
  ColumnCells(const Matrix<Cell>& rows, std::size_t column) : rows_(rows), column_(column) {}

  [[nodiscard]] std::size_t size() const { return rows_.rows(); }
  const Cell& operator[](std::size_t row) const { return rows_(row, column_); }

 private:
  const Matrix<Cell>& rows_;
  std::size_t column_;
};

/// The rows of a batch that belong to one class.
struct ClassRows {
  std::size_t class_index = 0;
  std::vector<std::size_t> rows;
};

/// The two classes between which evidence is weighed.
struct Contest {
  std::size_t winner = 0;
  std::size_t runner_up = 0;
};

}  // namespace lpexplain
