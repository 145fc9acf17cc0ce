// The drawings that are not scatter plots. Each goes inside an <svg> as wide as the canvas.
#pragma once

#include <span>
#include <string>

#include "report/layout.hpp"

namespace lpexplain {

struct Chart {
  std::string drawing;
  int height = canvas::height;
};

/// The group above the ordinary rows, on one axis.
Chart draw_distributions(std::span<const Picture::Bin> bins, const Picture::Region& rule,
                         const Axis& axis, const PictureView& view, const TableInfo& table);

Chart draw_bars(std::span<const Picture::Bar> bars, std::string_view name);

Chart draw_profile(std::span<const Picture::Line> lines, Layout& layout);

}  // namespace lpexplain
