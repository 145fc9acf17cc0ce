#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/matrix.hpp"
#include "lpexplain/reason.hpp"

namespace lpexplain {

using Clause = std::vector<Threshold>;

/// Some rows of a few features, column by column. Those that are not needed stay empty.
struct FeatureColumns {
  std::size_t rows = 0;
  std::vector<std::span<const double>> values;  ///< By position in Explanation::features.
};

/// The left side of the threshold, for one row.
inline double measure(const Threshold& threshold, const FeatureColumns& columns, std::size_t row) {
  const double value = columns.values[threshold.feature][row];
  if (threshold.slope == 0) return value;
  return value - threshold.slope * columns.values[threshold.other][row];
}

/// 1 for each row that matches any of `clauses`, else 0.
std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses,
                                     const FeatureColumns& columns);

std::int64_t count_matches(std::span<const Clause> clauses, const FeatureColumns& columns);

/// The rule in words, pandas and SQL, with no counts yet.
Rule spell_rule(std::vector<Clause> clauses, std::span<const std::string> features);

}  // namespace lpexplain
