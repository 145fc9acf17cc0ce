// Contrast in one column at a time: where each outlier lies among the ordinary rows, and whether
// other outliers lie there too.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "model/contrast/contrast_table.hpp"
#include "model/percentiles.hpp"

namespace lpexplain {

/// Shares of the rows below this are not told apart, so that no evidence is endless.
inline constexpr float least_share = 0.002F;

/// In nats: how much commoner something is among the outliers than among the ordinary rows.
inline float log_contrast(float outlier_share, float ordinary_share) {
  return std::max(std::log((outlier_share + least_share) / (ordinary_share + least_share)), 0.0F);
}

/// What one value of an outlier says by itself.
struct Symptom {
  /// A category's value has its code past these.
  enum Kind : std::int32_t { missing, low, high, first_value };

  std::int32_t kind = missing;
  float share = 1;     ///< Of the ordinary rows, those as far out on that side, or with that value.
  float contrast = 0;  ///< Of its value, or of the best limit that it passes.
  float distance = 0;  ///< ln(1 + how many ordinary ranges it lies beyond all ordinary rows)
};

struct Symptoms {
  std::vector<ColumnNumber> columns;  ///< Ascending.
  Matrix<Symptom> cells;              ///< `columns` x outliers.

  [[nodiscard]] std::span<const Symptom> in(ColumnNumber column) const {
    return cells.row(position_in(columns, column));
  }
};

Symptoms find_symptoms(const ContrastTable& table);

/// As far as percentiles tell them. `columns` has the column of each of their features.
Symptoms symptoms_by_percentile(const Percentiles& percentiles, std::vector<ColumnNumber> columns);

}  // namespace lpexplain
