#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "data/row_sample.hpp"
#include "model/column_scale.hpp"
#include "model/column_warp.hpp"

namespace lpexplain {

struct OrdinaryOptions {
  /// Measure each column by its ordinary range. A forest of single rows has no use for that.
  bool measure_spreads = true;
  bool even_out = true;        ///< Warp the columns that are skewed.
  bool keep_controls = true;   ///< Keep some rows from the scorers, to calibrate them.
  bool with_outliers = false;  ///< Let the scorers see a sample of all rows, as published.
};

/// Some rows as the model sees them. Both are features x rows, with NaN for a missing value.
struct PlacedRows {
  Matrix<float> scaled;
  Matrix<float> percentiles;  ///< The share of ordinary rows below each value.
};

/// What is ordinary in some columns: their scales and spreads, the rows that scorers grow on, and
/// the controls that calibrate those. `explain`, `detect` and `assign` all start from one.
class OrdinaryModel {
 public:
  OrdinaryModel(const RowSample& sample, std::span<const ColumnNumber> columns,
                const OrdinaryOptions& options = {});

  [[nodiscard]] std::size_t features() const { return scales_.size(); }
  [[nodiscard]] const std::vector<ColumnScale>& scales() const { return scales_; }

  /// Features x the sample's ordinary rows, then any outliers, scaled.
  [[nodiscard]] const Matrix<float>& training() const { return training_; }
  /// So many of the first of those are controls.
  [[nodiscard]] std::size_t controls() const { return controls_; }

  /// Features x `rows`, which have the sample's columns.
  [[nodiscard]] Matrix<float> scaled(RowStack rows) const;

  // These need OrdinaryOptions::measure_spreads.

  [[nodiscard]] PlacedRows place(RowStack rows) const;
  [[nodiscard]] float scaled(std::size_t feature, double value) const {
    return warps_[feature](scales_[feature](value));
  }
  /// The scaled value below which `share` of the ordinary rows lie. NaN if none has a value.
  [[nodiscard]] float quantile(std::size_t feature, double share) const {
    return spreads_[feature].empty() ? NAN : warps_[feature](spreads_[feature].quantile(share));
  }

 private:
  void warp(std::size_t feature, Matrix<float>& columns) const;

  std::vector<ColumnScale> scales_;
  std::vector<ColumnSpread> spreads_;
  std::vector<ColumnWarp> warps_;
  Matrix<float> training_;
  std::size_t controls_;
};

}  // namespace lpexplain
