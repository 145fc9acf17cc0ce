#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/report.hpp"
#include "report/view.hpp"

namespace lpexplain {

/// Rows that are shown together: a group of an explanation, or some of the rows that were assigned.
struct Section {
  std::string title;
  Cause cause;
  std::optional<bool> clear;
  std::vector<ColumnPair> plots;        ///< Best first.
  std::vector<ColumnPair> other_plots;  ///< Those that the page's λ control can put first.
  std::span<const ValueCount> described;
  std::vector<std::size_t> rows;         ///< Positions in PlotData::rows, ascending.
  std::vector<PictureView> cause_views;  ///< The pictures that its cause calls for.
  std::string when;                      ///< Its episodes. Empty if it has none.

  [[nodiscard]] bool has_example() const { return clear == true && !rows.empty(); }

  /// `cause_views`, and then those of `plots` that are not among them.
  [[nodiscard]] std::vector<PictureView> views() const;
};

struct ShownRow {
  const Outlier& outlier;  ///< For its number, label, figures and reason.
  std::size_t section;
  std::optional<ColumnPair> best, shown;
};

/// The plot of one section in one pair.
struct PlotKey {
  std::size_t section = 0;
  ColumnPair pair;
  auto operator<=>(const PlotKey&) const = default;
};

/// All that the plots and the page draw, whichever task found it. What it refers to must outlive
/// it.
struct PlotData {
  const TableInfo& table;          ///< For the columns' names.
  const Matrix<double>& values;    ///< `rows` x the table's features.
  const Matrix<double>& ordinary;  ///< A sample in random order x the same.
  std::span<const CategoryCells> categories, ordinary_categories;  ///< Of the same rows.
  std::span<const RowNumber> ordinary_rows;  ///< The row of each of those. May be empty.
  RowNumber ordinary_count = 0;              ///< Of all that the sample stands for.
  std::map<ColumnPair, std::span<const EdgeRow>> edge;
  std::vector<Section> sections;
  std::vector<ShownRow> rows;

  /// Groups past the last of `titles` are "Group 1" and so on.
  static PlotData of(const Explanation& explanation, const SparseEdge& edge = {},
                     std::span<const std::string> titles = {});

  /// Adds a row to a section. `values` must have its values at the same position.
  void add(ShownRow row);

  /// None if the view has conditions, as these rows have only its two values.
  [[nodiscard]] std::span<const EdgeRow> edge_in(const PictureView& view) const;

  /// The scatter plots of all rows.
  [[nodiscard]] std::set<PlotKey> plots_to_draw() const;
};

/// The example for a section that has one, as a position in `data.rows`: the one with the middle
/// score among those odd in the section's own way.
std::size_t typical_member(const PlotData& data, const Section& section);

}  // namespace lpexplain
