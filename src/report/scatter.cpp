#include "lpexplain/scatter.hpp"

#include <cmath>

#include "data/predicate.hpp"
#include "report/layout.hpp"

namespace lpexplain {
namespace {

ScatterAxis scatter_axis(const TableInfo& table, Layout& layout, ColumnNumber column) {
  const ColumnLayout& placed = layout[column];
  const Axis axis = placed.axis;
  ScatterAxis side{.feature = table.name_of(column),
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

Matrix<std::uint8_t> rule_region(const Rule& rule, ColumnPair pair, const Scatter& plot,
                                 std::size_t features) {
  constexpr std::size_t steps = 400;
  const auto position = [](std::size_t step) { return static_cast<double>(step) / (steps - 1); };
  std::vector<double> across(steps), up(steps), unknown(steps, NAN);
  for (std::size_t k = 0; k < steps; ++k) across[k] = plot.x.value_at(position(k));
  ColumnViews line{steps, {features, unknown}};
  line.numbers[pair.first] = across;
  line.numbers[pair.second] = up;
  Matrix<std::uint8_t> region(steps, steps);
  for (std::size_t k = 0; k < steps; ++k) {
    std::ranges::fill(up, plot.y.value_at(position(k)));
    std::ranges::copy(match_rows(rule.clauses, line), region.row(k).begin());
  }
  return region;
}

}  // namespace

std::vector<Scatter> to_scatters(const Explanation& explanation, const SparseEdge& edge) {
  const PlotData data = PlotData::of(explanation, edge);
  Layout layout(data);
  std::vector<Scatter> scatters;
  for (std::size_t index = 0; index < data.sections.size(); ++index) {
    const Section& section = data.sections[index];
    for (const ColumnPair& pair : section.plots) {
      Scatter scatter{index, scatter_axis(data.table, layout, pair.first),
                      scatter_axis(data.table, layout, pair.second)};
      if (const auto rows = data.edge.find(pair); rows != data.edge.end()) {
        for (const EdgeRow& row : rows->second) {
          scatter.x.ordinary.push_back(row.first);
          scatter.y.ordinary.push_back(row.second);
        }
      }
      if (section.cause.rule) {
        scatter.rule = rule_region(*section.cause.rule, pair, scatter, data.table.features.size());
      }
      scatters.push_back(std::move(scatter));
    }
  }
  return scatters;
}

}  // namespace lpexplain
