#include "lpexplain/scatter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/rule_region.hpp"
#include "report/shares.hpp"

namespace lpexplain {
namespace {

ScatterAxis scatter_axis(const std::string& name, const ColumnLayout& placed) {
  const Axis axis = placed.axis;
  ScatterAxis side{.feature = name,
                   .jittered = axis.jitter() > 0,
                   .linear = axis.is_linear(),
                   .position = [axis](double value) { return axis.position(value); },
                   .value_at = [axis](double position) { return axis.value_at(position); }};
  for (const Tick& tick : axis.ticks()) {
    side.ticks.push_back(axis.value_at(tick.position));
    side.tick_labels.push_back(tick.label);
  }
  for (const float position : placed.ordinary) side.ordinary.push_back(axis.value_at(position));
  for (const float position : placed.outliers) side.outliers.push_back(axis.value_at(position));
  return side;
}

/// Marks the points of an even grid that lie in any of `areas`.
Matrix<std::uint8_t> fill_grid(std::span<const Picture::Outline> areas) {
  constexpr std::size_t steps = 400;
  // Just inside the frame, where the areas end.
  const auto position = [](std::size_t step) {
    return std::clamp(static_cast<double>(step) / (steps - 1), 1e-9, 1 - 1e-9);
  };
  Matrix<std::uint8_t> grid(steps, steps);
  for (const Picture::Outline& area : areas) {
    for (std::size_t column = 0; column < steps; ++column) {
      const double x = position(column);
      std::vector<double> heights;  // An upright line meets an area twice, or not at all.
      for (std::size_t k = 0; k < area.size(); ++k) {
        const Picture::Point from = area[k], to = area[(k + 1) % area.size()];
        if ((from[0] <= x) != (to[0] <= x))
          heights.push_back(std::lerp(from[1], to[1], (x - from[0]) / (to[0] - from[0])));
      }
      for (std::size_t row = 0; row < steps && !heights.empty(); ++row) {
        if (position(row) >= heights.front() && position(row) <= heights.back())
          grid(row, column) = 1;
      }
    }
  }
  return grid;
}

void keep_only(std::span<const std::uint8_t> kept, std::vector<double>& values) {
  for (std::size_t k = 0; k < kept.size(); ++k) {
    if (kept[k] == 0) values[k] = NAN;
  }
}

Picture picture_of(const PlotData& data, Layout& layout, std::size_t group,
                   const PictureView& view) {
  const Section& section = data.sections[group];
  const Scope scope(data, section, view);
  const ColumnNumber column = view.columns[0];
  Picture picture{group, view.kind, scope.sentence};
  if (view.kind == Picture::Kind::profile) {
    picture.lines = profile_lines(data, section, view, scope, layout);
    return picture;
  }
  if (view.kind == Picture::Kind::bars) {
    picture.x.feature = view.name(data.table);
    picture.bars = count_bars(data, section, view, scope);
    return picture;
  }
  if (view.kind == Picture::Kind::distributions) {
    const ColumnLayout own = layout.within(view, scope);
    picture.x = scatter_axis(view.name(data.table), own);
    picture.rule = trace_rule(section.cause, view, data.table, own.axis, own.axis);
    picture.bins = count_bins(own, scope, picture.rule);
    return picture;
  }
  const ColumnLayout &x = layout[column], &y = layout[view.columns[1]];
  picture.x = scatter_axis(data.table.name_of(column), x);
  picture.y = scatter_axis(data.table.name_of(view.columns[1]), y);
  picture.rule = trace_rule(section.cause, view, data.table, x.axis, y.axis);
  for (ScatterAxis* side : {&picture.x, &picture.y}) {
    keep_only(scope.ordinary, side->ordinary);
    keep_only(scope.outliers, side->outliers);
  }
  for (const EdgeRow& row : data.edge_in(view)) {
    picture.x.ordinary.push_back(row.first);
    picture.y.ordinary.push_back(row.second);
  }
  return picture;
}

}  // namespace

std::vector<Scatter> to_scatters(const Explanation& explanation, const SparseEdge& edge) {
  const PlotData data = PlotData::of(explanation, edge);
  Layout layout(data);
  std::vector<Scatter> scatters;
  for (std::size_t index = 0; index < data.sections.size(); ++index) {
    const Section& section = data.sections[index];
    for (const ColumnPair& pair : section.plots) {
      Picture plot = picture_of(data, layout, index, PictureView::of(pair));
      scatters.push_back({index, std::move(plot.x), std::move(plot.y)});
      if (section.cause.rule) scatters.back().rule = fill_grid(plot.rule.areas);
    }
  }
  return scatters;
}

std::vector<Picture> to_pictures(const Explanation& explanation, const SparseEdge& edge) {
  const PlotData data = PlotData::of(explanation, edge);
  Layout layout(data);
  std::vector<Picture> pictures;
  for (std::size_t index = 0; index < data.sections.size(); ++index) {
    for (const PictureView& view : data.sections[index].views())
      pictures.push_back(picture_of(data, layout, index, view));
  }
  return pictures;
}

}  // namespace lpexplain
