// Small inputs that a reader can work through.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "lpexplain/table.hpp"
#include "model/scores.hpp"
#include "runtime/host_engine.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {

template <class T = float>
Matrix<T> rows_of(const std::vector<std::vector<T>>& rows) {
  Matrix<T> matrix(rows.size(), rows.at(0).size());
  for (std::size_t k = 0; k < rows.size(); ++k) std::ranges::copy(rows[k], matrix.row(k).begin());
  return matrix;
}

template <class T>
struct EqualRows {
  std::size_t count;
  std::vector<T> cells;
};

template <class T = float>
Matrix<T> repeated(const std::vector<EqualRows<T>>& blocks) {
  std::vector<std::vector<T>> rows;
  for (const EqualRows<T>& block : blocks) rows.insert(rows.end(), block.count, block.cells);
  return rows_of(rows);
}

/// Independent columns with the mean 0 and the deviation 1, and never beyond 3. A taller table
/// starts with the same rows.
inline Matrix<double> bell_columns(std::size_t rows, std::size_t columns) {
  RandomStream random(1, Purpose::generated_table, 0);
  Matrix<double> cells(rows, columns, -3);
  for (double& cell : cells.cells()) {
    for (int draw = 0; draw < 3; ++draw) cell += 2.0 * random.unit();
  }
  return cells;
}

inline Outliers last_rows(const Matrix<double>& cells, std::size_t count) {
  return {count_from<RowNumber>(cells.rows() - count, cells.rows())};
}

/// Outliers x pairs, with the memory that Scores only looks at.
class HandScores {
 public:
  explicit HandScores(const Matrix<float>& cells, std::size_t top_pairs = 1)
      : cells_(host_engine().upload(cells)), scores_(host_engine(), cells_, top_pairs) {}

  const Scores& operator*() const { return scores_; }
  const Scores* operator->() const { return &scores_; }

 private:
  DeviceMatrix<float> cells_;
  Scores scores_;
};

}  // namespace lpexplain::test
