#include "lpexplain/scatter.hpp"

#include <cmath>

#include "data/predicate.hpp"
#include "report/layout.hpp"

namespace lpexplain {
namespace {

ScatterAxis scatter_axis(const Explanation& explanation, Layout& layout, std::size_t feature) {
  const FeatureLayout& placed = layout[feature];
  const Axis axis = placed.axis;
  ScatterAxis side{.feature = explanation.features[feature],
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

Matrix<std::uint8_t> rule_region(const Rule& rule, FeaturePair pair, const Scatter& plot,
                                 std::size_t features) {
  constexpr std::size_t steps = 400;
  const auto position = [](std::size_t step) { return static_cast<double>(step) / (steps - 1); };
  std::vector<double> across(steps), up(steps), unknown(steps, NAN);
  for (std::size_t k = 0; k < steps; ++k) across[k] = plot.x.value_at(position(k));
  FeatureColumns line{steps, {features, unknown}};
  line.values[pair.first] = across;
  line.values[pair.second] = up;
  Matrix<std::uint8_t> region(steps, steps);
  for (std::size_t k = 0; k < steps; ++k) {
    std::ranges::fill(up, plot.y.value_at(position(k)));
    std::ranges::copy(match_rows(rule.clauses, line), region.row(k).begin());
  }
  return region;
}

}  // namespace

std::vector<Scatter> to_scatters(const Explanation& explanation, const SparseEdge& edge) {
  Layout layout(explanation, edge);
  std::vector<Scatter> scatters;
  for (std::size_t index = 0; index < explanation.groups.size(); ++index) {
    const Group& group = explanation.groups[index];
    for (const Plot& plot : group.plots) {
      const FeaturePair pair = plot.features;
      Scatter scatter{index, scatter_axis(explanation, layout, pair.first),
                      scatter_axis(explanation, layout, pair.second)};
      if (const auto rows = edge.find(pair); rows != edge.end()) {
        for (const EdgeRow& row : rows->second) {
          scatter.x.ordinary.push_back(row.first);
          scatter.y.ordinary.push_back(row.second);
        }
      }
      if (group.reason.rule) {
        scatter.rule = rule_region(*group.reason.rule, pair, scatter, explanation.features.size());
      }
      scatters.push_back(std::move(scatter));
    }
  }
  return scatters;
}

}  // namespace lpexplain
