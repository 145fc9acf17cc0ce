#include "model/contrast/limit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "base/number_text.hpp"

namespace lpexplain {
namespace {

/// The members' values from the `fewest`-th highest to the `most`-th, with any that tie.
struct Window {
  std::vector<double> members;  ///< Descending.
  std::size_t above = 0;

  Window(std::vector<double> values, std::size_t fewest, std::size_t most) {
    most = std::clamp<std::size_t>(most, 1, values.size());
    fewest = std::clamp<std::size_t>(fewest, 1, most);
    const auto first = values.begin() + fewest - 1, last = values.begin() + most - 1;
    std::nth_element(values.begin(), last, values.end(), std::greater());
    const double low = *last;
    std::nth_element(values.begin(), first, last + 1, std::greater());
    const double high = *first;
    for (const double value : values) {
      above += value > high ? 1 : 0;
      if (value >= low && value <= high) members.push_back(value);
    }
    std::ranges::sort(members, std::greater());
  }
};

}  // namespace

double roundest_between(double low, double high) {
  if (low < 0 && high >= 0) return 0;
  const double middle = low / 2 + high / 2;
  for (int digits = 1; digits <= std::numeric_limits<double>::digits10; ++digits) {
    for (const double round : {round_to_digits(middle, digits), floor_to_digits(high, digits)}) {
      if (round > low && round <= high) return round;
    }
  }
  return high;
}

std::optional<PlacedLimit> place_limit(const Predicate& predicate, const ColumnViews& views,
                                       const RowLists& rows, const Contest& contest,
                                       std::size_t fewest, std::size_t most) {
  // An upper limit is a lower limit in the mirror.
  const double sign = predicate.test == Predicate::Test::at_least ? 1 : -1;
  const TermValues term(predicate, views);
  std::vector<double> own;
  own.reserve(rows.members.size());
  for (const std::int32_t row : rows.members) {
    if (const double value = sign * term(row); std::isfinite(value)) own.push_back(value);
  }
  if (own.empty()) return {};
  const auto [members, members_above] = Window(std::move(own), fewest, most);

  // Only the ordinary rows within the window need a place among the members.
  constexpr double none = -std::numeric_limits<double>::infinity();
  const double high = members.front(), low = members.back();
  std::vector<double> within(rows.ordinary.size() + 1);
  std::size_t ordinary_above = 0, inside = 0;
  double next_below = none;
  for (const std::int32_t row : rows.ordinary) {
    const double value = sign * term(row);
    ordinary_above += value > high ? 1 : 0;
    within[inside] = value;
    inside += static_cast<std::size_t>(value >= low) & static_cast<std::size_t>(value <= high);
    if (value > next_below && value < low) next_below = value;
  }
  within.resize(inside);
  std::ranges::sort(within, std::greater());
  within.push_back(next_below);

  PlacedLimit best;
  double most_gain = -1, shut_out = none;
  for (std::size_t k = 0, let_in = 0; k < members.size(); ++k) {
    if (k + 1 < members.size() && members[k + 1] == members[k]) continue;
    while (within[let_in] >= members[k]) ++let_in;
    const RowCounts passing{members_above + k + 1, ordinary_above + let_in};
    if (const double gain = contest.gain_of(passing); gain > most_gain) {
      most_gain = gain;
      best = {members[k], passing};
      shut_out = within[let_in];
    }
  }

  // Later rows of either kind may reach a little further than these do. But between neighbouring
  // values of a coarse column there are none, and the members' own reads best.
  const double kept = best.limit, margin = shut_out == none ? 0 : kept / 4 - shut_out / 4;
  const double inner = roundest_between(shut_out + margin, kept - margin);
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  const bool coarse = margin == 0 || (is_whole(kept) && is_whole(shut_out) && !is_whole(inner)) ||
                      significant_digits(kept) < significant_digits(inner);
  best.limit = 0.0 + sign * (coarse ? kept : inner);
  return best;
}

}  // namespace lpexplain
