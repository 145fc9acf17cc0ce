#pragma once

// The report's plots as data, for other ways to draw them.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "lpexplain/report.hpp"

namespace lpexplain {

/// One side of a plot, and each point's value along it. Values include jitter; NaN is missing.
struct ScatterAxis {
  std::string feature;
  bool jittered = false;
  bool linear = true;
  /// From values to positions, which run from 0 to 1, and back.
  std::function<double(double)> position, value_at;
  std::vector<double> ticks;
  std::vector<std::string> tick_labels;
  std::vector<double> ordinary;  ///< The sample, and then the sparse edge.
  std::vector<double> outliers;  ///< For each of Explanation::outliers.
};

struct Scatter {
  std::size_t group = 0;  ///< A position in Explanation::groups.
  ScatterAxis x, y;
  /// 1 where the group's rule holds whatever the other columns are, on a grid of even positions
  /// from 0 to 1: y x x.
  Matrix<std::uint8_t> rule;
};

/// Group::plots of each group in turn, best first.
std::vector<Scatter> to_scatters(const Explanation& explanation, const SparseEdge& edge = {});

/// One drawing of a group. Places are positions along the axes, and shares run from 0 to 1. Text is
/// the table's own, unescaped.
struct Picture {
  enum class Kind : std::uint8_t {
    scatter,        ///< Has `x`, `y` and `rule`.
    distributions,  ///< Has `x`, `bins` and `rule`.
    bars,           ///< Has `x.feature` and `bars`.
    profile,        ///< Has `lines`.
  };

  using Point = std::array<double, 2>;
  using Outline = std::vector<Point>;

  struct Limit {
    std::string label;  ///< Such as "≥ 11000 if type is L".
    Outline line;       ///< The part of the edges that is due to it.
    bool lower = true;  ///< Rows match at and above it.
  };

  struct Region {
    std::vector<Outline> areas;  ///< Every row that is drawn in one of these meets the rule.
    std::vector<Outline> edges;  ///< Also of clauses that test other columns too.
    std::vector<Limit> limits;
  };

  /// A stretch of a column, and the shares of the group and of the ordinary rows in it.
  struct Bin {
    double from = 0, to = 0;
    double members = 0, ordinary = 0;
  };

  /// A value of a category, and the same shares.
  struct Bar {
    std::string label;
    double members = 0, ordinary = 0;
    std::string members_text, ordinary_text;
    bool in_rule = false;
  };

  /// One column of a profile. It has `bins` or a `bar`.
  struct Line {
    ColumnNumber column = 0;
    std::string name, note;
    std::vector<Bin> bins;
    std::optional<Bar> bar;
    /// Where the columns are odd only together: some members, the same ones in each line.
    std::vector<double> members;
  };

  std::size_t group = 0;  ///< A position in Explanation::groups.
  Kind kind = Kind::scatter;
  std::string scope;  ///< Which rows or columns it is limited to. May be empty.
  ScatterAxis x, y;   ///< Rows outside the scope are NaN.
  Region rule;
  std::vector<Bin> bins;
  std::vector<Bar> bars;
  std::vector<Line> lines;
};

/// The pictures of each group in turn, as the page orders them: that of its cause comes first.
std::vector<Picture> to_pictures(const Explanation& explanation, const SparseEdge& edge = {});

}  // namespace lpexplain
