#include "io/extremes.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/extremes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lpexplain::io::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void add_lowest(std::span<const double> values, double sign, Extreme& extreme) {
  const hn::ScalableTag<double> tag;
  const std::size_t whole = values.size() - values.size() % hn::Lanes(tag);
  const auto none = hn::Set(tag, std::numeric_limits<double>::infinity());
  // Each value, or `none` for NaN and for any that is not above `floor`.
  const auto above = [&](std::size_t at, double floor) HWY_ATTR {
    const auto value = hn::LoadU(tag, &values[at]) * hn::Set(tag, sign);
    return hn::IfThenElse(value > hn::Set(tag, floor), value, none);
  };
  auto least = none;
  for (std::size_t at = 0; at < whole; at += hn::Lanes(tag))
    least = hn::Min(least, above(at, -HUGE_VAL));
  const double lowest = hn::GetLane(hn::MinOfLanes(tag, least));

  least = none;
  std::size_t count = 0;
  for (std::size_t at = 0; at < whole; at += hn::Lanes(tag)) {
    least = hn::Min(least, above(at, lowest));
    count += hn::CountTrue(tag, hn::LoadU(tag, &values[at]) == hn::Set(tag, sign * lowest));
  }
  extreme.add(lowest, static_cast<std::int64_t>(count));
  extreme.add(hn::GetLane(hn::MinOfLanes(tag, least)), 0);
  for (const double value : values.subspan(whole)) extreme.add(sign * value);
}

std::size_t first_nan(std::span<const double> values, std::size_t at) {
  const hn::ScalableTag<double> tag;
  while (at + hn::Lanes(tag) <= values.size() &&
         hn::AllFalse(tag, hn::IsNaN(hn::LoadU(tag, &values[at]))))
    at += hn::Lanes(tag);
  while (at < values.size() && !std::isnan(values[at])) ++at;
  return at;
}

}  // namespace lpexplain::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lpexplain::io {

HWY_EXPORT(add_lowest);
HWY_EXPORT(first_nan);

void find_extremes(std::span<const double> values, Extreme& low, Extreme& high) {
  HWY_DYNAMIC_DISPATCH(add_lowest)(values, 1, low);
  HWY_DYNAMIC_DISPATCH(add_lowest)(values, -1, high);
}

std::size_t find_nan(std::span<const double> values, std::size_t from) {
  return HWY_DYNAMIC_DISPATCH(first_nan)(values, from);
}

}  // namespace lpexplain::io
#endif
