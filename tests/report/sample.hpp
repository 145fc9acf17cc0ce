#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <vector>

#include "stages/rules/staged.hpp"

namespace lpexplain::test {

inline const std::string hostile = "</script><img src=x onerror=alert(1)>'\"&\x1b[2J../";

/// Rows 3000 to 3029 are far out in the first column, and the last of them has a gap. Rows 3030 to
/// 3034 are one point, off a trend. Rows 3035 to 3037 are unclear. Each has an id and a time.
inline Explanation sample_explanation(const std::string& first_name = "heat") {
  Stage stage({first_name, "noise", "speed", "flow"});
  const auto ordinary = [&] {
    const double speed = stage.uniform(0, 10);
    return Cells{stage.normal(), stage.normal(), speed, 2 * speed + 0.3 * stage.normal()};
  };
  stage.add_ordinary(3000, ordinary);
  int made = 0;
  stage.add_group(30, {0, 1}, [&] {
    ++made;
    return Cells{7 + 0.25 * made, made == 30 ? NAN : stage.normal(), 5, 10};
  });
  stage.add_group(5, {2, 3}, [] { return Cells{0, 0, 8, 4}; });
  stage.add_group(3, {1, 2}, ordinary, false);

  Explanation explanation = stage.explain();
  explanation.table.id_column = "serial";
  explanation.table.time_column = "when";
  explanation.table.skipped_columns = {{"site", "text"}};
  for (Outlier& outlier : explanation.outliers) {
    outlier.label = {fmt::format("P-{}", outlier.row), outlier.row + 2,
                     1.7e9 + 3600 * static_cast<double>(outlier.row - 3000)};
  }
  explanation.outliers[1].best_pair = {0, 3};  // No group has this plot.
  explanation.groups[0].plots.push_back({{0, 2}, 0.5, 1});

  Selection& own = explanation.selection;
  own = {.lambda = 9,
         .pairs = {{0, 1}, {1, 2}, {2, 3}},
         .weights = {3, 3},
         .incrimination = {0.98, 1}};
  own.weights(0, 0) = own.weights(2, 1) = own.weights(1, 2) = 1;
  for (const Group& group : explanation.groups) own.plots.push_back(group.plots);
  const Plot shared = {{0, 2}, 0.58, 0.7};
  explanation.alternatives = {
      {1, {shared.features}, {1, 3, 0.58F}, {{shared}, {shared}, {shared}}, {0.7, 0.7}}};
  explanation.global_plots = {shared};
  explanation.global_incrimination = {{0.9}, {0.4}, {0.6}};
  return explanation;
}

}  // namespace lpexplain::test
