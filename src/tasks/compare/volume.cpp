// Whether rows came faster in one period than in the other.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/lists.hpp"
#include "tasks/compare/compared.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_slices_counted = 168;
/// A smaller change of volume is not worth a word, however sure: a clock's log may lack a few rows.
constexpr double least_volume_change = 0.1;

/// Rows a day in equal slices of a period.
struct Rates {
  std::vector<Stamp> starts;
  std::vector<double> rates;
};

/// `times` ascend, and each stands for `weight` rows. Empty if all are the same.
Rates rates_over(const std::vector<double>& times, double weight) {
  const std::size_t moments = sorted_distinct(times).size();
  if (moments < 2) return {};
  // The last moment lasts as long as the others: seven dates are seven days.
  const double step = (times.back() - times.front()) / static_cast<double>(moments - 1);
  const std::size_t slices = std::min(moments, most_slices_counted);
  const double width = step * static_cast<double>(moments) / static_cast<double>(slices);
  Rates found{{}, std::vector<double>(slices)};
  for (std::size_t k = 0; k < slices; ++k)
    found.starts.push_back({times.front() + width * static_cast<double>(k)});
  for (const double time : times) {
    const auto slice = static_cast<std::size_t>((time - times.front() + step / 2) / width);
    found.rates[std::min(slice, slices - 1)] += weight * seconds_a_day / width;
  }
  return found;
}

}  // namespace

void compare_volumes(const Compared& compared, Comparison& comparison) {
  std::array<std::vector<double>, 2> times;
  for (std::size_t row = 0; row < compared.rows.size(); ++row) {
    const double time = compared.rows.stamps[row].time;
    if (std::isfinite(time)) times[compared.sides.side_of(row)].push_back(time);
  }
  for (std::vector<double>& own : times) std::ranges::sort(own);
  if (times[0].empty() || times[1].empty() ||
      (times[0].back() > times[1].front() && times[1].back() > times[0].front()))
    return;

  const std::array sides{&comparison.before, &comparison.after};
  Rates both;
  std::vector<std::uint8_t> after;
  std::array<double, 2> means{};
  for (const std::size_t side : {0, 1}) {
    const Rates own = rates_over(times[side], static_cast<double>(sides[side]->rows) /
                                                  static_cast<double>(sides[side]->sampled));
    if (own.rates.empty()) return;
    means[side] = mean_value(own.rates);
    both.starts.insert(both.starts.end(), own.starts.begin(), own.starts.end());
    both.rates.insert(both.rates.end(), own.rates.begin(), own.rates.end());
    after.resize(both.rates.size(), side == 1 ? 1 : 0);
  }
  const Sides slices(std::move(after), both.starts, Sides::Order::dates);
  comparison.volume = {means[0], means[1],
                       std::abs(means[1] - means[0]) >= least_volume_change * means[0] &&
                           difference_of(slices.sums_of(both.rates)).is_clear(1)};
}

}  // namespace lpexplain
