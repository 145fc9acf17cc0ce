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

const ColumnLayout& Layout::operator[](ColumnNumber column) {
  std::optional<ColumnLayout>& slot = columns_[column];
  if (slot) return *slot;
  const std::vector<double> ordinary = column_of(data_.ordinary, column);
  std::vector<double> others = column_of(data_.values, column);
  for (const auto& [pair, rows] : data_.edge) {
    if (pair.first != column && pair.second != column) continue;
    for (const EdgeRow& row : rows) others.push_back(pair.first == column ? row.first : row.second);
  }
  const Axis axis(ordinary, others);
  others.resize(data_.rows.size());
  RandomStream random(0, Purpose::plotted_points, column);
  return slot.emplace(
      ColumnLayout{axis, place_values(axis, ordinary, random), place_values(axis, others, random)});
}

std::string Layout::draw_axis_of(ColumnNumber column, Side side, bool with_dots) {
  const Axis& axis = (*this)[column].axis;
  const char* remark = !axis.is_linear()                ? "(log-like scale)"
                       : with_dots && axis.jitter() > 0 ? "(jittered)"
                                                        : "";
  return draw_axis(side, axis.ticks(), data_.table.name_of(column), remark);
}

}  // namespace lpexplain
