#include "lpexplain/table.hpp"

#include <numeric>

namespace lpexplain {

Matrix<double> Table::fetch(const Context& context, std::span<const RowNumber> rows) const {
  std::vector<std::size_t> features(info().features.size());
  std::iota(features.begin(), features.end(), std::size_t{0});
  Matrix<double> values(rows.size(), features.size());
  std::size_t next = 0;
  scan(context, features, [&](const Batch& batch) {
    const RowNumber end = batch.first_row + static_cast<RowNumber>(batch.rows);
    for (; next < rows.size() && rows[next] < end; ++next) {
      const auto offset = static_cast<std::size_t>(rows[next] - batch.first_row);
      for (const std::size_t feature : features) {
        values(next, feature) = batch.columns[feature][offset];
      }
    }
  });
  return values;
}

std::vector<RowLabel> Table::label(const Context& /*context*/,
                                   std::span<const RowNumber> rows) const {
  return std::vector<RowLabel>(rows.size());
}

}  // namespace lpexplain
