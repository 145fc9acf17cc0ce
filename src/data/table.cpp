#include "lpexplain/table.hpp"

#include <set>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "data/predicate.hpp"

namespace lpexplain {

Matrix<double> Table::fetch(const Context& context, std::span<const RowNumber> rows) const {
  auto features = count_to<std::size_t>(info().features.size());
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

std::vector<RowNumber> Table::count(const Context& context,
                                    std::span<const RowFilter> filters) const {
  std::set<ColumnNumber> needed;
  for (const RowFilter& filter : filters) {
    for (const ColumnNumber column : columns_in(filter)) needed.insert(column);
  }
  const std::vector<ColumnNumber> columns(needed.begin(), needed.end());
  std::vector<RowNumber> counts(filters.size());
  scan(context, columns, [&](const Batch& batch) {
    const ColumnViews views = ColumnViews::of(batch, columns, info());
    parallel_for(filters.size(),
                 [&](std::size_t k) { counts[k] += count_matches(filters[k], views); });
  });
  return counts;
}

}  // namespace lpexplain
