#include "report/repeated_points.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace lpexplain {

std::vector<RepeatedPoint> find_repeated_points(const Matrix<double>& values,
                                                std::span<const std::size_t> rows, std::size_t x,
                                                std::size_t y, std::size_t least) {
  const auto values_of = [&](std::size_t row) { return std::pair(values(row, x), values(row, y)); };
  // A few hundred of the rows tell which values are worth counting in all.
  std::map<std::pair<double, double>, std::size_t> seen;
  const std::size_t stride = rows.size() / 400 + 1;
  for (std::size_t k = 0; k < rows.size(); k += stride) {
    const auto pair = values_of(rows[k]);
    if (!std::isnan(pair.first) && !std::isnan(pair.second)) ++seen[pair];
  }
  std::vector<RepeatedPoint> repeats;
  for (const auto& [pair, count] : seen) {
    if (count * stride < std::max(least, rows.size() / 25)) continue;
    repeats.push_back({static_cast<std::size_t>(std::ranges::count(rows, pair, values_of)), pair});
  }
  std::ranges::sort(repeats, std::greater());
  repeats.resize(std::min<std::size_t>(repeats.size(), 3));
  return repeats;
}

}  // namespace lpexplain
