#include "report/oddest_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/number_text.hpp"

namespace lpexplain {

std::vector<std::size_t> flagged_positions(const Explanation& explanation) {
  std::vector<std::size_t> positions;
  positions.reserve(explanation.flags.size());
  for (const Flag& flag : explanation.flags) {
    positions.push_back(
        std::ranges::lower_bound(explanation.outliers, flag.row, {}, &Outlier::row) -
        explanation.outliers.begin());
  }
  return positions;
}

std::vector<OddestRows> oddest_rows(const Explanation& explanation) {
  constexpr std::size_t most_errors = 10, most_others = 5;
  const std::vector<std::size_t> flagged = flagged_positions(explanation);
  std::vector<OddestRows> lists;
  for (const bool errors : {true, false}) {
    std::vector<std::size_t> positions;
    for (std::size_t k = 0; k < flagged.size(); ++k) {
      const Flag& flag = explanation.flags[k];
      // An episode's rows are told as one.
      if (flag.likely_error == errors && flag.reason.kind != ReasonKind::nothing_stands_out &&
          (errors || !explanation.outliers[flagged[k]].episode)) {
        positions.push_back(flagged[k]);
      }
    }
    if (positions.empty()) continue;
    const auto count = std::ssize(positions);
    positions.resize(std::min(positions.size(), errors ? most_errors : most_others));
    const auto rest = count - std::ssize(positions);
    lists.push_back(
        {fmt::format("{}: {}{}", errors ? "Likely entry errors" : "Rare, but perhaps real",
                     count_text(count, "row"), count > 1 ? ", oddest first" : ""),
         std::move(positions), rest > 0 ? fmt::format("and {} more", count_text(rest)) : ""});
  }
  return lists;
}

}  // namespace lpexplain
