#include "model/contrast/contrast_table.hpp"

#include <algorithm>
#include <utility>

#include "base/threads.hpp"

namespace lpexplain {

ContrastTable::ContrastTable(const RowSample& sample, std::vector<ColumnNumber> columns)
    : columns_(std::move(columns)), outliers_(sample.outliers.rows()) {
  // A wide table gives up some of its ordinary rows.
  constexpr std::size_t most_cells = std::size_t{1} << 20, enough_rows = 4096;
  const std::size_t features = sample.ordinary.columns(), numeric = position_in(columns_, features);
  views_.rows = outliers_ + std::min(sample.ordinary.rows(),
                                     std::max(most_cells / (columns_.size() + 1), enough_rows));
  cells_ = Matrix<double>(numeric, rows());
  parallel_blocks(rows(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t k = 0; k < numeric; ++k) {
      for (std::size_t row = begin; row < end; ++row) {
        cells_(k, row) = row < outliers_ ? sample.outliers(row, columns_[k])
                                         : sample.ordinary(row - outliers_, columns_[k]);
      }
    }
  });
  views_.numbers.resize(features);
  views_.categories.resize(features);
  for (std::size_t k = 0; k < numeric; ++k) views_.numbers[columns_[k]] = cells_.row(k);
  for (const CategoryCells& cells : sample.categories) views_.categories.push_back(&cells);
}

}  // namespace lpexplain
