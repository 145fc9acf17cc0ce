#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "report/plot_data.hpp"

namespace lpexplain {

/// The rows that a view of a section draws.
struct Scope {
  Scope(const PlotData& data, const Section& section, const PictureView& view);

  std::vector<std::uint8_t> outliers;  ///< 1 for each of PlotData::rows that it draws.
  std::vector<std::uint8_t> ordinary;  ///< The same for the sample.
  std::vector<std::size_t> members;    ///< Those of the section's rows.
  std::string sentence;                ///< What it leaves out, for the reader. May be empty.
};

}  // namespace lpexplain
