#include "model/group_density.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain {
namespace {

constexpr int smoothing_radius = 3;
constexpr float full_bonus = 0.25F;
/// The share of the members near a row that earns it all, and of the controls that halves it.
constexpr float full_company = 0.1F;
constexpr float halving_controls = 0.005F;

float nearness(int gap) { return 1 - static_cast<float>(std::abs(gap)) / (smoothing_radius + 1); }

}  // namespace

bool Percentiles::is_one_curve(std::int32_t pair, const Indices& members) const {
  constexpr float widest_curve = 0.02F;
  const std::span<const float> xs = shares.row(pairs[pair].first),
                               ys = shares.row(pairs[pair].second);
  for (const bool rising : {true, false}) {
    const auto gap = [&](std::size_t row) {
      return std::abs(xs[row] - (rising ? ys[row] : 1 - ys[row]));
    };
    // In this order, NaN loses.
    float usual = -1, off = 0;
    for (std::size_t row = outliers; row < xs.size() && usual <= widest_curve; ++row)
      usual = std::max(usual, gap(row));
    if (usual < 0 || usual > widest_curve) continue;
    for (const std::int32_t member : members) off += gap(member) > usual ? 1.0F : 0.0F;
    return off <= 0.05F * static_cast<float>(members.size());
  }
  return false;
}

void GroupDensity::Density::add(int x, int y) {
  for (int i = std::max(x - smoothing_radius, 0); i <= std::min(x + smoothing_radius, cells - 1);
       ++i) {
    for (int j = std::max(y - smoothing_radius, 0); j <= std::min(y + smoothing_radius, cells - 1);
         ++j) {
      near[i][j] += nearness(i - x) * nearness(j - y);
    }
  }
  rows += 1;
}

float GroupDensity::Density::share(int x, int y, bool without_self) const {
  const float self = without_self ? 1 : 0;
  return (near[x][y] - self) / std::max(rows - self, 1.0F);
}

GroupDensity::GroupDensity(const Percentiles& percentiles, FeaturePair pair, const Indices& members)
    : percentiles_(percentiles), pair_(pair) {
  const auto add = [&](Density& density, std::size_t row) {
    if (is_drawn(row)) density.add(cell(pair.first, row), cell(pair.second, row));
  };
  for (const std::int32_t member : members) add(members_, member);
  for (std::size_t row = percentiles.outliers; row < percentiles.shares.columns(); ++row)
    add(controls_, row);
}

float GroupDensity::bonus(std::size_t row, bool is_member) const {
  if (!is_drawn(row)) return 0;
  const int x = cell(pair_.first, row), y = cell(pair_.second, row);
  const float company = std::min(members_.share(x, y, is_member) / full_company, 1.0F);
  return full_bonus * company /
         (1 + controls_.share(x, y, row >= percentiles_.outliers) / halving_controls);
}

bool GroupDensity::is_drawn(std::size_t row) const {
  return !std::isnan(percentiles_.shares(pair_.first, row) +
                     percentiles_.shares(pair_.second, row));
}

int GroupDensity::cell(std::size_t feature, std::size_t row) const {
  return std::min(static_cast<int>(percentiles_.shares(feature, row) * cells), cells - 1);
}

}  // namespace lpexplain
