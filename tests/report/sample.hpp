#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <vector>

#include "report/hand_made.hpp"

namespace lpexplain::test {

/// Rows 3000 to 3029 are far out in the first column, and the last of them has a gap. Rows 3030 to
/// 3034 are one point, off a trend. Rows 3035 to 3037 are unclear. Each has an id and a time.
inline Explanation sample_explanation(const std::string& first_name = "heat") {
  HandMade made({first_name, "noise", "speed", "flow"});
  const auto ordinary = [&] {
    const double speed = made.uniform(0, 10);
    return HandRow{{made.normal(), made.normal(), speed, 2 * speed + 0.3 * made.normal()}};
  };
  made.add_ordinary(3000, ordinary);
  int count = 0;
  made.add_group({30, {{0, 1}}, {{from(0, 7.2)}}}, [&] {
    ++count;
    return HandRow{{7 + 0.25 * count, count == 30 ? NAN : made.normal(), 5, 10}};
  });
  made.add_group({5, {{2, 3}}, {{from(2, 8), up_to(3, 4)}}, {2, 3}, {Change::high, Change::low}},
                 [] {
                   return HandRow{{0, 0, 8, 4}};
                 });
  made.add_group({.size = 3, .plots = {{1, 2}}, .clear = false}, ordinary);

  Explanation explanation = made.explain();
  explanation.outliers[29].reason = {ReasonKind::missing_values,
                                     "missing values keep it out of the plots"};
  explanation.table.id_column = "serial";
  explanation.table.time_column = "when";
  explanation.table.skipped_columns = {{"site", "text"}};
  for (Outlier& outlier : explanation.outliers) {
    outlier.label = {fmt::format("P-{}", outlier.row), outlier.row + 2,
                     1.7e9 + 3600 * static_cast<double>(outlier.row - 3000)};
  }
  explanation.outliers[1].best_pair = {0, 3};  // No group has this plot.
  explanation.outliers[1].reason.columns = {0, 3};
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

/// Only categories. Rows 300 to 319 have `value` at night, as do 10 of the 100 ordinary rows then.
inline Explanation category_explanation(const std::string& name = "site",
                                        const std::string& value = "north") {
  HandMade made({}, {name, "shift"});
  int count = 0;
  made.add_ordinary(300, [&] {
    ++count;
    const std::string site = count % 10 == 1 ? value : count % 10 == 2 ? "" : "south";
    return HandRow{{}, {site, count <= 100 ? "night" : "day"}};
  });
  made.add_group({20, {}, {{one_of(0, {value}), one_of(1, {"night"})}}}, [&] {
    return HandRow{{}, {value, "night"}};
  });
  return made.explain();
}

}  // namespace lpexplain::test
