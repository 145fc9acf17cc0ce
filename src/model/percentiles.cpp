#include "model/percentiles.hpp"

#include <algorithm>
#include <span>

namespace lpexplain {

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

}  // namespace lpexplain
