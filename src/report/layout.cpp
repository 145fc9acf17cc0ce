#include "report/layout.hpp"

#include "runtime/random.hpp"

namespace lpexplain {
namespace {

std::vector<double> column_of(const Matrix<double>& values, std::size_t column) {
  std::vector<double> cells(values.rows());
  for (std::size_t row = 0; row < values.rows(); ++row) cells[row] = values(row, column);
  return cells;
}

std::vector<float> place_values(const Axis& axis, std::span<const double> values,
                                RandomStream& random) {
  std::vector<float> positions(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    const double shift = axis.jitter() > 0 ? axis.jitter() * (2 * random.unit() - 1) : 0;
    positions[k] = static_cast<float>(axis.position(values[k]) + shift);
  }
  return positions;
}

}  // namespace

const FeatureLayout& Layout::operator[](std::size_t feature) {
  std::optional<FeatureLayout>& slot = features_[feature];
  if (slot) return *slot;
  const std::size_t column = explanation_.feature_columns[feature];
  const std::vector<double> ordinary = column_of(explanation_.ordinary_values, column);
  std::vector<double> others = column_of(explanation_.outlier_values, column);
  for (const auto& [pair, rows] : edge_) {
    if (pair.first != feature && pair.second != feature) continue;
    for (const EdgeRow& row : rows)
      others.push_back(pair.first == feature ? row.first : row.second);
  }
  const Axis axis(ordinary, others);
  others.resize(explanation_.outliers.size());
  RandomStream random(0, Purpose::plotted_points, feature);
  return slot.emplace(FeatureLayout{axis, place_values(axis, ordinary, random),
                                    place_values(axis, others, random)});
}

std::string Layout::draw_axis_of(std::size_t feature, Side side) {
  const Axis& axis = (*this)[feature].axis;
  const char* remark = !axis.is_linear()   ? "(log-like scale)"
                       : axis.jitter() > 0 ? "(jittered)"
                                           : "";
  return draw_axis(side, axis.ticks(), explanation_.features[feature], remark);
}

std::set<PlotKey> plots_to_draw(const Explanation& explanation) {
  std::set<PlotKey> keys;
  for (std::size_t group = 0; group < explanation.groups.size(); ++group) {
    for (const Plot& plot : explanation.groups[group].plots) keys.insert({group, plot.features});
    for (const Selection& other : explanation.alternatives) {
      if (!other.plots[group].empty()) keys.insert({group, other.plots[group][0].features});
    }
  }
  return keys;
}

}  // namespace lpexplain
