#include "report/layout.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "base/number_text.hpp"
#include "data/predicate.hpp"
#include "runtime/random.hpp"

namespace lpexplain {
namespace {

std::vector<double> column_of(const Matrix<double>& values, std::size_t column) {
  std::vector<double> cells(values.rows());
  for (std::size_t row = 0; row < values.rows(); ++row) cells[row] = values(row, column);
  return cells;
}

std::vector<double> values_along(const PictureView& view, const Matrix<double>& rows) {
  std::vector<double> values = column_of(rows, view.columns[0]);
  if (!view.derived) return values;
  // Where a law holds exactly, what is left is the noise of rounding, which must not set the scale.
  constexpr int digits = 14;
  constexpr double noise = 4 * std::numeric_limits<double>::epsilon();
  const ColumnCopies columns(rows, {}, view.columns);
  const TermValues term(*view.derived, columns.views());
  const bool cancels = view.derived->term == Predicate::Term::sum;
  for (std::size_t row = 0; row < values.size(); ++row) {
    double size = 0;
    for (const ColumnNumber column : view.columns) size += std::abs(rows(row, column));
    const double value = term(row);
    values[row] = cancels && std::abs(value) < noise * size ? 0 : round_to_digits(value, digits);
  }
  return values;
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

/// The axis also covers `more`.
ColumnLayout lay_out(ColumnNumber column, std::vector<double> ordinary,
                     std::vector<double> outliers, std::vector<double> more = {}) {
  more.insert(more.end(), outliers.begin(), outliers.end());
  const Axis axis(ordinary, more);
  RandomStream random(0, Purpose::plotted_points, column);
  return {axis, place_values(axis, ordinary, random), place_values(axis, outliers, random),
          std::move(ordinary), std::move(outliers)};
}

}  // namespace

std::string draw_column_axis(const Axis& axis, Side side, std::string_view name, bool with_dots) {
  const char* remark = !axis.is_linear()                ? "(log-like scale)"
                       : with_dots && axis.jitter() > 0 ? "(jittered)"
                                                        : "";
  return draw_axis(side, axis.ticks(), name, remark);
}

const ColumnLayout& Layout::operator[](ColumnNumber column) {
  std::optional<ColumnLayout>& slot = columns_[column];
  if (slot) return *slot;
  std::vector<double> edge;
  for (const auto& [pair, rows] : data_.edge) {
    if (pair.first != column && pair.second != column) continue;
    for (const EdgeRow& row : rows) edge.push_back(pair.first == column ? row.first : row.second);
  }
  return slot.emplace(lay_out(column, column_of(data_.ordinary, column),
                              column_of(data_.values, column), std::move(edge)));
}

ColumnLayout Layout::within(const PictureView& view, const Scope& scope) const {
  std::vector<double> ordinary = values_along(view, data_.ordinary),
                      outliers(scope.outliers.size(), NAN);
  for (std::size_t row = 0; row < ordinary.size(); ++row) {
    if (scope.ordinary[row] == 0) ordinary[row] = NAN;
  }
  const std::vector<double> all = values_along(view, data_.values);
  for (const std::size_t row : scope.members) outliers[row] = all[row];
  return lay_out(view.columns[0], std::move(ordinary), std::move(outliers));
}

std::string Layout::draw_axis_of(ColumnNumber column, Side side) {
  return draw_column_axis((*this)[column].axis, side, data_.table.name_of(column), true);
}

}  // namespace lpexplain
