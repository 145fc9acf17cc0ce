#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/reason.hpp"

namespace lpexplain {

using Clause = std::vector<Threshold>;

/// Some rows of a few features, column by column. Those that are not needed stay empty.
struct FeatureColumns {
  std::size_t rows = 0;
  std::vector<std::span<const double>> values;  ///< By position in Explanation::features.
};

/// The left side of a threshold, row by row.
class Measure {
 public:
  Measure(const Threshold& threshold, const FeatureColumns& columns)
      : values_(columns.values[threshold.feature]),
        other_(columns.values[threshold.other]),
        slope_(threshold.slope) {}

  double operator()(std::size_t row) const {
    return slope_ == 0 ? values_[row] : values_[row] - slope_ * other_[row];
  }

 private:
  std::span<const double> values_;
  std::span<const double> other_;
  double slope_;
};

/// 1 for each row that matches any of `clauses`, else 0.
std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses,
                                     const FeatureColumns& columns);

std::int64_t count_matches(std::span<const Clause> clauses, const FeatureColumns& columns);

/// The rule in words, pandas and SQL, with no counts yet.
Rule spell_rule(std::vector<Clause> clauses, std::span<const std::string> features);

}  // namespace lpexplain
