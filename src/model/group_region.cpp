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

OrdinaryModel model_of_pair(const Matrix<double>& ordinary, FeaturePair pair) {
  const auto rows = count_to(std::min(ordinary.rows(), most_ordinary_rows));
  return {
      {.outliers = Matrix<double>(0, 2),
       .ordinary = pick_cells(ordinary, rows, std::vector<std::size_t>{pair.first, pair.second})},
      count_to<ColumnNumber>(2),
      {.keep_controls = false}};
}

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

GroupRegion::GroupRegion(const Matrix<double>& ordinary, FeaturePair pair,
                         const Matrix<double>& members)
    : ordinary_(model_of_pair(ordinary, pair)) {
  const std::span<const float> xs = ordinary_.training().row(0), ys = ordinary_.training().row(1);
  std::vector<float> member_xs, member_ys;
  for (std::size_t k = 0; k < members.rows(); ++k) {
    member_xs.push_back(ordinary_.scaled(0, members(k, 0)));
    member_ys.push_back(ordinary_.scaled(1, members(k, 1)));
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
  for (const GroupDensity& density : densities_) {
    most = std::max(most, density.bonus(place, role));
    if (most == 0) break;  // No member is near, and finer cells reach less far.
  }
  return most;
}

}  // namespace lpexplain
