#include <algorithm>
#include <functional>
#include <numeric>

#include "kernels/conformance.hpp"

namespace lpexplain {
namespace {

/// Minus the log of the share of rows beyond `distance`.
double plain_surprise(double distance, const TailCurve& curve) {
  if (distance <= curve.knee) return curve.at_knee * distance / curve.knee;
  return curve.at_knee + curve.inverse_shape * std::log1p(curve.stretch * (distance - curve.knee));
}

double plain_units(double value, const ValueSpread& spread) {
  return (value - spread.centre) *
         (value < spread.centre ? spread.per_unit_below : spread.per_unit_above);
}

double plain_surprise(double value, const ValueSpread& spread,
                      std::span<const TailCurve, 2> tails) {
  if (std::isnan(value)) return 0;
  const double units = plain_units(value, spread);
  return plain_surprise(std::abs(units), tails[units < 0 ? 0 : 1]);
}

/// Three columns: one with no tree, one in logs with a tree of three splits, and one with a single
/// split. A fourth input is only split on.
struct CheckedColumns {
  static constexpr std::size_t inputs = 4;
  std::vector<ValueCheck> checks{
      {0, 0, 0, 0, {{1, 2, 0.5F, 3}, {2, 3, 0.1F, 9}}, {}},
      {1, 0, 3, 1, {{1, 1, 1, 1}, {0.5F, 2, 2, 1}}, {{2, 4, 1, 2}, {1, 3, 0.2F, 4}}},
      {8, 3, 1, 0, {{3, 2, 1, 5}, {1, 1, 3, 2}}, {{1, 5, 1, 1}, {2, 2, 1, 3}}}};
  std::vector<ValueSplit> splits{{1, 2, 3, 0.5F}, {2, 4, 0, -1}, {3, 6, 2, 1}, {8, 9, 1, 0}};
  std::vector<ValueSpread> spreads;

  CheckedColumns() {
    for (int node = 0; node < 11; ++node) {
      const auto step = static_cast<float>(node);
      spreads.push_back({0.2F * step - 1, 1 + 0.1F * step, 2 - 0.1F * step});
    }
  }

  struct Verdict {
    double alone, among_like;
    std::int32_t node;

    [[nodiscard]] double surprise() const { return std::max(alone, among_like); }
  };

  [[nodiscard]] Verdict of(const Matrix<float>& rows, std::size_t column, std::size_t row) const {
    const ValueCheck& check = checks[column];
    std::int32_t node = check.root;
    for (;;) {
      const auto split = std::ranges::find(splits, node, &ValueSplit::node);
      if (split == splits.end() || std::isnan(rows(split->input, row))) break;
      node = split->left + (rows(split->input, row) > split->cut ? 1 : 0);
    }
    double value = rows(column, row);
    if (check.in_logs != 0 && value > 0) value = std::log1p(value);
    const double alone = plain_surprise(value, spreads[check.root], check.alone);
    return {alone,
            check.split_count == 0 ? alone : plain_surprise(value, spreads[node], check.among_like),
            node};
  }
};

TEST_P(Conformance, ChecksEachValueAloneAndAmongItsLike) {
  const CheckedColumns model;
  const auto checks = engine().upload(model.checks);
  const auto splits = engine().upload(model.splits);
  const auto spreads = engine().upload(model.spreads);
  const std::size_t columns = model.checks.size();
  for (const std::size_t count : awkward_sizes) {
    Matrix<float> rows = random_matrix(CheckedColumns::inputs, count, -3, 4);
    for (std::size_t k = 2; k < rows.cells().size(); k += 7) rows.cells()[k] = NAN;
    rows(3, 0) = 0.5F;  // On a cut.
    const auto ranked = [&](std::size_t row) {
      std::vector<CheckedColumns::Verdict> all;
      all.reserve(columns);
      for (std::size_t column = 0; column < columns; ++column)
        all.push_back(model.of(rows, column, row));
      std::ranges::stable_sort(all, std::greater(), &CheckedColumns::Verdict::surprise);
      return all;
    };
    const auto inputs = put(rows);
    for (const bool with_parts : {false, true}) {
      const auto worst = poisoned(1, count), next = poisoned(1, count);
      const auto worst_nodes = poisoned<std::int32_t>(1, count);
      const auto alone = poisoned(columns, count), among_like = poisoned(columns, count);
      const auto nodes = poisoned<std::int32_t>(columns, count);
      ValueChecks job{checks.data, columns,    splits.data,      spreads.data,
                      inputs,      worst.data, worst_nodes.data, next.data};
      if (with_parts)
        std::tie(job.alone, job.among_like, job.nodes) = std::tie(alone, among_like, nodes);
      backend().check_values(job);

      constexpr double tolerance = 2e-5;
      expect_cells(worst, tolerance, [&](auto, auto row) { return ranked(row)[0].surprise(); });
      expect_cells(next, tolerance, [&](auto, auto row) { return ranked(row)[1].surprise(); });
      expect_cells(worst_nodes, 0, [&](auto, auto row) { return ranked(row)[0].node; });
      if (!with_parts) continue;
      expect_cells(alone, tolerance,
                   [&](auto k, auto row) { return model.of(rows, k, row).alone; });
      expect_cells(among_like, tolerance,
                   [&](auto k, auto row) { return model.of(rows, k, row).among_like; });
      expect_cells(nodes, 0, [&](auto k, auto row) { return model.of(rows, k, row).node; });
    }
  }
}

struct PlainRemoteness {
  double distance, extent = 0;

  PlainRemoteness(const Matrix<float>& core, std::span<const ValueSpread> axes,
                  const Matrix<float>& rows, std::size_t row) {
    std::vector<double> distances(core.columns());
    double known = 0;
    for (std::size_t feature = 0; feature < core.rows(); ++feature) {
      const double place = plain_units(rows(feature, row), axes[feature]);
      if (std::isnan(place)) continue;
      known += 1;
      extent += std::log1p(std::abs(place));
      for (std::size_t k = 0; k < distances.size(); ++k)
        distances[k] += std::pow(place - core(feature, k), 2);
    }
    extent /= std::max(known, 1.0);
    for (double& each : distances) each = std::sqrt(each);
    std::ranges::sort(distances);
    distance = std::accumulate(distances.begin() + 1, distances.begin() + 6, 0.0) / 5;
  }
};

TEST_P(Conformance, MeasuresRowsFromTheFiveNearestOfTheCoreButOne) {
  const std::vector<ValueSpread> axes{{0, 1, 2}, {0.5F, 3, 1}, {-1, 0.5F, 0.5F}};
  const TailCurve tail{1, 2, 0.5F, 3};
  const auto axis_list = engine().upload(axes);
  // A GPU takes several tiles at once, for as long as they last.
  for (const std::size_t tiles : {1, 4, 11}) {
    const Matrix<float> core = random_matrix(axes.size(), tiles * core_tile, -2, 2);
    for (const std::size_t count : awkward_sizes) {
      Matrix<float> rows = random_matrix(axes.size(), count, -3, 3);
      for (std::size_t k = 2; k < rows.cells().size(); k += 7) rows.cells()[k] = NAN;
      for (std::size_t feature = 0; feature < axes.size() && count > 5; ++feature)
        rows(feature, 5) = NAN;
      const auto found = poisoned(3, count);
      backend().measure_from_core({axis_list.data, put(core), put(rows), 0.5F, tail, found.row(0),
                                   found.row(1), found.row(2)});
      expect_cells(found, 2e-5, [&](auto result, auto row) {
        const auto [distance, extent] = PlainRemoteness(core, axes, rows, row);
        return std::array{distance, extent,
                          plain_surprise(distance * std::sqrt(extent), tail)}[result];
      });
    }
  }
}

}  // namespace
}  // namespace lpexplain
