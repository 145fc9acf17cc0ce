#include "model/group_region.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain {
namespace {

constexpr int finest_cells = 128;
constexpr std::size_t most_ordinary_rows = 2048;

/// Far values draw closer, so that a group spread over decades is still one place. Scaled
/// values are in units of the ordinary range, within which this is nearly a straight line.
float drawn_in(float value) { return std::asinh(3 * value); }

}  // namespace

GroupRegion::Axis::Axis(std::span<const float> ordinary, const std::vector<float>& members) {
  // The axis ends among the members, so that a row beyond them has their company.
  const std::size_t outermost = members.size() / 10;
  low = nth_of(members, outermost);
  high = nth_of(members, members.size() - 1 - outermost);
  for (const float value : ordinary) {  // In this order, NaN loses.
    low = std::min(low, value);
    high = std::max(high, value);
  }
  low = drawn_in(low);
  high = drawn_in(high);
}

float GroupRegion::Axis::operator()(float value) const {
  return std::clamp((drawn_in(value) - low) / std::max(high - low, 1e-6F), 0.0F, 1.0F);
}

GroupRegion::GroupRegion(const OrdinaryModel& ordinary, FeaturePair pair,
                         const Matrix<double>& members)
    : pair_(pair) {
  const auto ordinary_values = [&](std::size_t feature) {
    const std::span<const float> seen =
        ordinary.training().row(feature).subspan(ordinary.controls());
    return seen.first(std::min(seen.size(), most_ordinary_rows));
  };
  const std::span<const float> xs = ordinary_values(pair.first), ys = ordinary_values(pair.second);
  std::vector<float> member_xs, member_ys;
  for (std::size_t k = 0; k < members.rows(); ++k) {
    member_xs.push_back(ordinary.scaled(pair.first, members(k, 0)));
    member_ys.push_back(ordinary.scaled(pair.second, members(k, 1)));
  }
  across_ = {xs, member_xs};
  up_ = {ys, member_ys};

  for (int cells = GroupDensity::usual_cells; cells <= finest_cells; cells *= 2)
    densities_.emplace_back(cells);
  for (std::size_t row = 0; row < xs.size(); ++row) {
    const Place at = place(xs[row], ys[row]);
    for (GroupDensity& density : densities_) density.add_ordinary(at);
  }
  std::vector<Place> places;
  for (std::size_t k = 0; k < members.rows(); ++k) {
    places.push_back(place(member_xs[k], member_ys[k]));
    for (GroupDensity& density : densities_) density.add_member(places.back());
  }
  std::vector<float> own(places.size());
  std::ranges::transform(places, own.begin(),
                         [&](Place at) { return bonus(at, GroupDensity::Role::member); });
  members_bonus_ = nth_of(own, own.size() / 10);
}

float GroupRegion::bonus(Place place, GroupDensity::Role role) const {
  float most = 0;
  for (const GroupDensity& density : densities_) most = std::max(most, density.bonus(place, role));
  return most;
}

}  // namespace lpexplain
