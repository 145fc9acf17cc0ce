#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "base/threads.hpp"
#include "lpexplain/report.hpp"
#include "report/density.hpp"
#include "report/layout.hpp"

namespace lpexplain {
namespace {

/// An axis is cut into bands about as wide as a dot.
using Band = std::uint8_t;
constexpr Band bands = (canvas::right - canvas::left) / Density::square;
constexpr Band off_axis = bands;
constexpr Band no_value = bands + 1;

Band band_of(const Axis& axis, double value) {
  if (std::isnan(value)) return no_value;
  const double position = axis.position(value);
  return position >= 0 && position < 1 ? static_cast<Band>(position * bands) : off_axis;
}

/// Keeps, for one plot, the first row to land in each square.
struct EdgeFinder {
  FeaturePair pair;
  std::size_t x = 0;  ///< Positions among the features that are read.
  std::size_t y = 0;
  Matrix<char> taken{no_value + 1, no_value + 1};
  std::vector<EdgeRow> rows;

  bool is_new(Band across, Band up) {
    if (taken(across, up) != 0 || across == no_value || up == no_value) return false;
    // Rows off the axis are as rare as the sample is large, and they will widen it: keep them all.
    taken(across, up) = across != off_axis && up != off_axis ? 1 : 0;
    return true;
  }
};

void scan_for_edge(const Explanation& explanation, const Table& table, const Context& context,
                   std::span<const std::size_t> features, std::span<EdgeFinder> finders) {
  const SparseEdge none;
  Layout layout(explanation, none);
  const Matrix<double>& sample = explanation.ordinary_values;
  std::vector<std::size_t> columns(features.size());
  std::vector<std::vector<Band>> banded(features.size());
  parallel_for(features.size(), [&](std::size_t k) {
    columns[k] = explanation.feature_columns[features[k]];
    const Axis& axis = layout[features[k]].axis;
    for (std::size_t row = 0; row < sample.rows(); ++row) {
      banded[k].push_back(band_of(axis, sample(row, columns[k])));
    }
  });
  for (EdgeFinder& finder : finders) {
    for (std::size_t row = 0; row < sample.rows(); ++row) {
      finder.is_new(banded[finder.x][row], banded[finder.y][row]);
    }
  }

  table.scan(context, columns, [&](const Batch& batch) {
    const auto outliers_from = [&](RowNumber row) {
      return std::ranges::lower_bound(explanation.outliers, row, {}, &Outlier::row);
    };
    const std::span outliers(outliers_from(batch.first_row),
                             outliers_from(batch.first_row + static_cast<RowNumber>(batch.rows)));
    parallel_for(features.size(), [&](std::size_t k) {
      const Axis& axis = layout[features[k]].axis;
      banded[k].resize(batch.rows);
      std::ranges::transform(batch.columns[k], banded[k].begin(),
                             [&](double value) { return band_of(axis, value); });
      for (const Outlier& outlier : outliers) banded[k][outlier.row - batch.first_row] = no_value;
    });
    parallel_for(finders.size(), [&](std::size_t k) {
      EdgeFinder& finder = finders[k];
      for (std::size_t row = 0; row < batch.rows; ++row) {
        if (!finder.is_new(banded[finder.x][row], banded[finder.y][row])) continue;
        finder.rows.push_back({batch.first_row + static_cast<RowNumber>(row),
                               batch.columns[finder.x][row], batch.columns[finder.y][row]});
      }
    });
  });
}

}  // namespace

SparseEdge find_sparse_edge(const Explanation& explanation, const Table& table,
                            const Context& context) {
  const std::size_t held = explanation.ordinary_values.rows() + explanation.outliers.size();
  std::set<FeaturePair> pairs;
  for (const PlotKey& key : plots_to_draw(explanation)) pairs.insert(key.pair);
  if (pairs.empty() || std::cmp_equal(held, explanation.table.rows)) return {};

  std::set<std::size_t> distinct;
  for (const FeaturePair pair : pairs) distinct.insert({pair.first, pair.second});
  const std::vector<std::size_t> features(distinct.begin(), distinct.end());
  const auto slot = [&](std::size_t feature) {
    return static_cast<std::size_t>(std::ranges::find(features, feature) - features.begin());
  };
  std::vector<EdgeFinder> finders;
  finders.reserve(pairs.size());
  for (const FeaturePair pair : pairs)
    finders.push_back({pair, slot(pair.first), slot(pair.second)});

  const Progress progress(context, "edge");
  with_threads(context.threads,
               [&] { scan_for_edge(explanation, table, context, features, finders); });
  progress.finish();

  SparseEdge edge;
  for (EdgeFinder& finder : finders) edge[finder.pair] = std::move(finder.rows);
  return edge;
}

}  // namespace lpexplain
