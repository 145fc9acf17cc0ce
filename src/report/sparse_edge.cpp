#include <algorithm>
#include <cmath>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "base/lists.hpp"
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
  ColumnPair pair;
  std::size_t x = 0;  ///< Positions among the columns that are read.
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

void scan_for_edge(const PlotData& data, const Table& table, const Context& context,
                   std::span<const ColumnNumber> columns, std::span<EdgeFinder> finders) {
  Layout layout(data);
  const Matrix<double>& sample = data.ordinary;
  std::vector<std::vector<Band>> banded(columns.size());
  parallel_for(columns.size(), [&](std::size_t k) {
    const Axis& axis = layout[columns[k]].axis;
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
      return std::ranges::lower_bound(data.rows, row, {},
                                      [](const ShownRow& shown) { return shown.outlier.row; });
    };
    const std::span outliers(outliers_from(batch.first_row),
                             outliers_from(batch.first_row + static_cast<RowNumber>(batch.rows)));
    parallel_for(columns.size(), [&](std::size_t k) {
      const Axis& axis = layout[columns[k]].axis;
      banded[k].resize(batch.rows);
      std::ranges::transform(batch.columns[k], banded[k].begin(),
                             [&](double value) { return band_of(axis, value); });
      for (const ShownRow& shown : outliers)
        banded[k][shown.outlier.row - batch.first_row] = no_value;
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
  if (std::cmp_equal(held, explanation.table.rows)) return {};
  const PlotData data = PlotData::of(explanation);
  std::set<ColumnPair> pairs;
  std::vector<ColumnNumber> columns;
  const std::vector<ColumnNumber>& searched = explanation.feature_columns;
  for (const auto& [section, pair] : data.plots_to_draw()) {
    if (!contains(searched, pair.first) || !contains(searched, pair.second)) continue;
    pairs.insert(pair);
    columns.insert(columns.end(), {pair.first, pair.second});
  }
  if (pairs.empty()) return {};
  columns = sorted_distinct(std::move(columns));
  std::vector<EdgeFinder> finders;
  finders.reserve(pairs.size());
  for (const ColumnPair& pair : pairs)
    finders.push_back({pair, position_in(columns, pair.first), position_in(columns, pair.second)});

  const Progress progress(context, "edge");
  with_threads(context.threads, [&] { scan_for_edge(data, table, context, columns, finders); });
  progress.finish();

  SparseEdge edge;
  for (auto& [pair, x, y, taken, rows] : finders) {
    edge[{position_in(searched, pair.first), position_in(searched, pair.second)}] = std::move(rows);
  }
  return edge;
}

}  // namespace lpexplain
