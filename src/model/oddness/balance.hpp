// Whether a row's total is what its parts give.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/predicate.hpp"

namespace lpexplain {

/// An identity that nearly all rows keep, but for rounding.
class Balance {
 public:
  /// `sample` is rows x features, in random order. Most tables have none.
  static std::vector<Balance> learn(const Matrix<double>& sample);

  /// Raises each of `surprises` to that of its row, counted from `first`.
  void measure(const ColumnViews& rows, std::size_t first, std::span<float> surprises) const;

  // These take a value for each feature.

  [[nodiscard]] float surprise_of(std::span<const double> row) const;
  [[nodiscard]] bool is_low(std::span<const double> row) const {
    return term_in_row(term_, row) < usual_;
  }
  [[nodiscard]] Cause cause_of(std::span<const double> row, const TableInfo& table) const;

 private:
  /// In the units of the total, to which it was rounded.
  [[nodiscard]] double miss_of(double term, double total) const;
  [[nodiscard]] float surprise_of(double term, double total) const;

  Predicate term_;
  double usual_ = 0;
  double usual_miss_ = 0;
};

}  // namespace lpexplain
