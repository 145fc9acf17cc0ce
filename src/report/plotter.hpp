#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/report.hpp"
#include "report/label_space.hpp"
#include "report/layout.hpp"
#include "report/repeated_points.hpp"

namespace lpexplain {

struct DrawnPlot {
  std::string drawing;  ///< What goes inside an <svg> of the canvas's size. It needs plot.css.
  std::string caveat;   ///< Plain text: what the plot cannot show. May be empty.
};

/// Draws the scatter plots, for the page and the SVG files alike.
class Plotter {
 public:
  /// No layer of a plot gets more than `most_dots`: where they crowd, one stands for several.
  Plotter(const PlotData& data, std::size_t most_dots);

  DrawnPlot draw(PlotKey key);

  Layout& layout() { return layout_; }

 private:
  /// The ordinary rows, which every plot of a pair shares.
  struct Backdrop {
    std::string drawing;
    std::vector<RepeatedPoint> repeats;
  };

  const Backdrop& backdrop(ColumnPair pair);
  std::vector<RepeatedPoint> repeats_in(ColumnPair pair, const Matrix<double>& values,
                                        std::span<const std::size_t> rows, std::size_t least);
  std::string mark_repeats(ColumnPair pair, std::span<const RepeatedPoint> repeats, bool ordinary,
                           LabelSpace& labels);

  const PlotData& data_;
  std::size_t most_dots_;
  Layout layout_;
  std::map<ColumnPair, Backdrop> backdrops_;
};

}  // namespace lpexplain
