// The data that assets/page.html and assets/page.js are filled with.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>

#include "lpexplain/explanation.hpp"
#include "report/json_text.hpp"
#include "report/layout.hpp"

namespace lpexplain {

/// The name by which the script finds a drawn plot. It counts in the table's columns.
inline std::string plot_name(const Explanation& explanation, PlotKey key) {
  return fmt::format("{}-{}-{}", key.group, explanation.feature_columns[key.pair.first],
                     explanation.feature_columns[key.pair.second]);
}

/// For the script: each outlier's verdict, reason, values and place in the plots.
Json page_rows(const Explanation& explanation, std::span<const std::string> group_titles,
               Layout& layout);

/// When each group occurs. Null unless the outliers have two different times.
Json timeline_part(const Explanation& explanation, std::span<const std::string> group_titles);

/// The paper's figures under each λ. Null without a selection.
Json method_figures(const Explanation& explanation, std::span<const std::string> group_titles);

}  // namespace lpexplain
