#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "lpexplain/report.hpp"
#include "report/charts.hpp"
#include "report/label_space.hpp"
#include "report/layout.hpp"
#include "report/repeated_points.hpp"
#include "report/scope.hpp"

namespace lpexplain {

struct DrawnPlot {
  std::string drawing;  ///< What goes inside an <svg> as wide as the canvas. It needs plot.css.
  int height = canvas::height;
  std::string caveat;  ///< Plain text: what the plot cannot show. May be empty.
};

/// Draws the pictures, for the page and the SVG files alike.
class Plotter {
 public:
  /// No layer of a plot gets more than `most_dots`: where they crowd, one stands for several.
  Plotter(const PlotData& data, std::size_t most_dots);

  DrawnPlot draw(const Section& section, const PictureView& view, const Scope& scope);

  Layout& layout() { return layout_; }

 private:
  /// The ordinary rows, which every plot of all rows in a pair shares.
  struct Backdrop {
    std::string drawing;
    std::vector<RepeatedPoint> repeats;
    std::vector<Spot> some_spots;  ///< For labels to keep clear of.
  };

  DrawnPlot draw_scatter(const Section& section, const PictureView& view, const Scope& scope);
  Chart draw_chart(const Section& section, const PictureView& view, const Scope& scope);
  Backdrop draw_backdrop(const PictureView& view, const Scope& scope);
  std::vector<RepeatedPoint> repeats_in(ColumnPair pair, std::vector<double> ColumnLayout::*values,
                                        std::span<const std::size_t> rows, std::size_t least);
  std::string mark_repeats(ColumnPair pair, std::span<const RepeatedPoint> repeats, bool ordinary,
                           LabelSpace& labels);

  const PlotData& data_;
  std::size_t most_dots_;
  Layout layout_;
  std::map<ColumnPair, Backdrop> backdrops_;
};

}  // namespace lpexplain
