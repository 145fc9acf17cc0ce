#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "lpexplain/assign.hpp"
#include "lpexplain/explain.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {

using Reading = std::array<double, 5>;

inline ArrayTable reading_table(const std::vector<Reading>& rows,
                                std::vector<std::string> names = {"a", "b", "c", "d", "e"}) {
  return ArrayTable({reinterpret_cast<const double*>(rows.data()), rows.size(), 5, 5},
                    std::move(names));
}

/// Columns a to e, bell-shaped from -2 to 2. In the first 20 rows a and b are 5 higher, and in the
/// next 10, c and d are 5 lower.
inline std::vector<Reading> two_faults(std::size_t count) {
  std::vector<Reading> rows(count);
  RandomStream random(1, Purpose::generated_table, 0);
  for (std::size_t i = 0; i < count; ++i) {
    const double high = i < 20 ? 5 : 0, low = i >= 20 && i < 30 ? -5 : 0;
    rows[i] = {high, high, low, low, 0};
    for (double& value : rows[i]) {
      for (int draw = 0; draw < 4; ++draw) value += random.unit() - 0.5;
    }
  }
  return rows;
}

inline Explanation explain_two_faults(std::size_t rows = 1500, const Options& options = {}) {
  Outliers outliers;
  for (RowNumber row = 0; row < 30; ++row) outliers.rows.push_back(row);
  return explain(reading_table(two_faults(rows)), outliers, options);
}

}  // namespace lpexplain::test
