#include "report/repeated_points.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lpexplain {

std::vector<RepeatedPoint> find_repeated_points(std::span<const double> x,
                                                std::span<const double> y,
                                                std::span<const std::size_t> rows,
                                                std::size_t least) {
  // A few hundred of the rows tell which values are worth counting in all.
  std::vector<std::pair<double, double>> seen;
  const std::size_t stride = rows.size() / 400 + 1;
  for (std::size_t k = 0; k < rows.size(); k += stride) {
    if (!std::isnan(x[rows[k]]) && !std::isnan(y[rows[k]]))
      seen.emplace_back(x[rows[k]], y[rows[k]]);
  }
  std::ranges::sort(seen);
  std::vector<RepeatedPoint> repeats;
  for (std::size_t first = 0, end = 0; first < seen.size(); first = end) {
    const auto [across, up] = seen[first];
    while (end < seen.size() && seen[end] == seen[first]) ++end;
    if ((end - first) * stride < std::max(least, rows.size() / 25)) continue;
    std::size_t count = 0;  // Without a branch, which would be mispredicted.
    for (const std::size_t row : rows)
      count += (x[row] == across ? 1U : 0U) & (y[row] == up ? 1U : 0U);
    repeats.push_back({count, seen[first]});
  }
  std::ranges::sort(repeats, std::greater());
  repeats.resize(std::min<std::size_t>(repeats.size(), 3));
  return repeats;
}

}  // namespace lpexplain
