#include "model/ordinary_model.hpp"

#include <algorithm>
#include <functional>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "model/calibration.hpp"

namespace lpexplain {

OrdinaryModel::OrdinaryModel(const RowSample& sample, std::span<const ColumnNumber> columns,
                             const OrdinaryOptions& options)
    : scales_(fit_scales(columns, {{sample.ordinary}, {sample.outliers}})),
      controls_(options.keep_controls ? control_count(sample.ordinary.rows()) : 0) {
  const Matrix<double> outliers = options.with_outliers
                                      ? pick_rows(sample.outliers, sample.sampled_outliers)
                                      : Matrix<double>();
  training_ = scaled_columns(scales_, {{sample.ordinary}, {outliers}});
  if (!options.measure_spreads) return;

  spreads_.resize(features());
  warps_.resize(features());
  parallel_for(features(), [&](std::size_t feature) {
    spreads_[feature] = ColumnSpread(training_.row(feature).first(sample.ordinary.rows()));
    warps_[feature] = {spreads_[feature], options.even_out};
    warp(feature, training_);
  });
}

Matrix<float> OrdinaryModel::scaled(RowStack rows) const {
  Matrix<float> columns = scaled_columns(scales_, rows);
  parallel_for(warps_.size(), [&](std::size_t feature) { warp(feature, columns); });
  return columns;
}

PlacedRows OrdinaryModel::place(RowStack rows) const {
  PlacedRows placed{scaled_columns(scales_, rows)};
  placed.percentiles = Matrix<float>(features(), placed.scaled.columns());
  parallel_for(features(), [&](std::size_t feature) {
    std::ranges::transform(placed.scaled.row(feature), placed.percentiles.row(feature).begin(),
                           [&](float value) { return spreads_[feature].percentile(value); });
    warp(feature, placed.scaled);
  });
  return placed;
}

void OrdinaryModel::warp(std::size_t feature, Matrix<float>& columns) const {
  const std::span<float> values = columns.row(feature);
  std::ranges::transform(values, values.begin(), std::cref(warps_[feature]));
}

}  // namespace lpexplain
