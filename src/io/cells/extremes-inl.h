// Searches in a column's values.
// simd.cpp includes this once for each instruction set.

inline Extreme find_lowest(std::span<const double> values, double sign) {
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
  Extreme extreme;
  extreme.add(lowest, static_cast<std::int64_t>(count));
  extreme.add(hn::GetLane(hn::MinOfLanes(tag, least)), 0);
  for (const double value : values.subspan(whole)) extreme.add(sign * value);
  return extreme;
}

inline bool are_whole(std::span<const double> values) {
  const hn::ScalableTag<double> tag;
  std::size_t at = 0;
  for (; at + hn::Lanes(tag) <= values.size(); at += hn::Lanes(tag)) {
    const auto value = hn::LoadU(tag, &values[at]);
    if (!hn::AllFalse(tag, hn::Floor(value) < value)) return false;
  }
  return std::ranges::all_of(values.subspan(at), is_whole);
}

inline std::size_t find_nan(std::span<const double> values, std::size_t at) {
  const hn::ScalableTag<double> tag;
  while (at + hn::Lanes(tag) <= values.size() &&
         hn::AllFalse(tag, hn::IsNaN(hn::LoadU(tag, &values[at]))))
    at += hn::Lanes(tag);
  while (at < values.size() && !std::isnan(values[at])) ++at;
  return at;
}
