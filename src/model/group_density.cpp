#include "model/group_density.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain {
namespace {

constexpr int smoothing_radius = 3;
/// The share of the members near a row that earns the full bonus, and of the ordinary rows that
/// halves it.
constexpr float full_company = 0.1F;
constexpr float halving_share = 0.005F;

float nearness(int gap) { return 1 - static_cast<float>(std::abs(gap)) / (smoothing_radius + 1); }

}  // namespace

GroupDensity::GroupDensity(const Percentiles& percentiles, std::int32_t pair,
                           const Indices& members)
    : GroupDensity() {
  for (const std::int32_t member : members) add_member(percentiles.place(pair, member));
  for (std::size_t row = percentiles.outliers; row < percentiles.shares.columns(); ++row)
    add_ordinary(percentiles.place(pair, row));
}

float GroupDensity::bonus(Place place, Role role) const {
  if (!place.is_drawn()) return 0;
  const float company = std::min(members_.share(place, role == Role::member) / full_company, 1.0F);
  return full_bonus * company /
         (1 + ordinary_.share(place, role == Role::ordinary) / halving_share);
}

int GroupDensity::Grid::cell(float percentile) const {
  const auto cells = static_cast<int>(near_.rows());
  return std::min(static_cast<int>(percentile * static_cast<float>(cells)), cells - 1);
}

void GroupDensity::Grid::add(Place place) {
  if (!place.is_drawn()) return;
  const auto first = [](int middle) { return std::max(middle - smoothing_radius, 0); };
  const auto last = [&](int middle) { return std::min(middle + smoothing_radius, cell(1)); };
  const int x = cell(place.x), y = cell(place.y);
  for (int i = first(x); i <= last(x); ++i) {
    for (int j = first(y); j <= last(y); ++j) near_(i, j) += nearness(i - x) * nearness(j - y);
  }
  rows_ += 1;
}

float GroupDensity::Grid::share(Place place, bool without_self) const {
  const float self = without_self ? 1 : 0;
  return (near_(cell(place.x), cell(place.y)) - self) / std::max(rows_ - self, 1.0F);
}

}  // namespace lpexplain
