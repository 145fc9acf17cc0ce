// How a group and the ordinary rows are spread over a column.
#pragma once

#include <vector>

#include "report/layout.hpp"
#include "report/scope.hpp"

namespace lpexplain {

/// The bins that hold any row. None straddles the first limit of `rule`.
std::vector<Picture::Bin> count_bins(const ColumnLayout& column, const Scope& scope,
                                     const Picture::Region& rule = {});

/// The commonest values of the view's column, the group's first, and then one bar for the rest.
std::vector<Picture::Bar> count_bars(const PlotData& data, const Section& section,
                                     const PictureView& view, const Scope& scope);

/// Whether a number looks like codes, whose size means nothing.
bool holds_codes(const PlotData& data, ColumnNumber column);

/// One bar for the few values of `column` in which the group most exceeds the ordinary rows.
Picture::Bar telling_values(const PlotData& data, const Section& section, ColumnNumber column,
                            const Scope& scope);

std::vector<Picture::Line> profile_lines(const PlotData& data, const Section& section,
                                         const PictureView& view, const Scope& scope,
                                         Layout& layout);

}  // namespace lpexplain
