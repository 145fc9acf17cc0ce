#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/axis.hpp"
#include "report/canvas.hpp"
#include "report/scope.hpp"

namespace lpexplain {

/// One column as every plot shows it. Positions include jitter; NaN is a missing value.
struct ColumnLayout {
  Axis axis;
  std::vector<float> ordinary;                          ///< For each of PlotData::ordinary.
  std::vector<float> outliers;                          ///< For each of PlotData::rows.
  std::vector<double> ordinary_values, outlier_values;  ///< The same rows, as in the table.
};

/// With a remark on its scale, and `with_dots` on its jitter.
std::string draw_column_axis(const Axis& axis, Side side, std::string_view name, bool with_dots);

/// Lays out each column once, when first asked, so that it has one range in all plots.
class Layout {
 public:
  explicit Layout(const PlotData& data)
      : data_(data),
        columns_(data.table.features.size()),
        describer_(data.ordinary, data.table.features) {}

  const ColumnLayout& operator[](ColumnNumber column);

  /// The one axis of `view`, with a range of its own: for just the members and the ordinary rows of
  /// `scope`.
  [[nodiscard]] ColumnLayout within(const PictureView& view, const Scope& scope) const;

  std::string draw_axis_of(ColumnNumber column, Side side);

  std::optional<UsualRange> usual_range(ColumnNumber column) {
    return describer_.usual_range(column);
  }

 private:
  const PlotData& data_;
  std::vector<std::optional<ColumnLayout>> columns_;
  RowDescriber describer_;
};

}  // namespace lpexplain
