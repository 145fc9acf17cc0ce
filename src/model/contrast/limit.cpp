#include "model/contrast/limit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "base/number_text.hpp"
#include "base/pick.hpp"

namespace lpexplain {
namespace {

constexpr double none = -std::numeric_limits<double>::infinity();

/// An upper limit is a lower limit in the mirror.
double sign_of(const Predicate& predicate) {
  return predicate.test == Predicate::Test::at_least ? 1 : -1;
}

std::vector<double> mirrored_values(const Predicate& predicate, const ColumnViews& views,
                                    const Indices& rows) {
  std::vector<double> values(rows.size());
  std::ranges::transform(rows, values.begin(),
                         [sign = sign_of(predicate), term = TermValues(predicate, views)](
                             std::size_t row) { return sign * term(row); });
  return values;
}

/// Several maxima run side by side, as each step of one waits for the last.
double highest_below(std::span<const double> values, double bound) {
  std::array<double, 4> highest{none, none, none, none};
  const auto take = [&](double& so_far, double value) {
    so_far = std::max(so_far, value < bound ? value : none);
  };
  for (; values.size() >= highest.size(); values = values.subspan(highest.size())) {
    for (std::size_t k = 0; k < highest.size(); ++k) take(highest[k], values[k]);
  }
  for (const double value : values) take(highest[0], value);
  return std::ranges::max(highest);
}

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

double limit_keeping(const Predicate& predicate, const ColumnViews& views, const Indices& members,
                     std::size_t count) {
  std::vector<double> own = mirrored_values(predicate, views, members);
  std::erase_if(own, [](double value) { return std::isnan(value); });
  const std::size_t position = own.size() - count;
  return sign_of(predicate) * nth_of(std::move(own), position);
}

std::optional<PlacedLimit> place_limit(const Predicate& predicate, const ColumnViews& views,
                                       const RowLists& rows, const Contest& contest,
                                       std::size_t fewest, std::size_t most) {
  const double sign = sign_of(predicate);
  std::vector<double> own = mirrored_values(predicate, views, rows.members);
  std::erase_if(own, [](double value) { return !std::isfinite(value); });
  if (own.empty()) return {};
  const auto [members, members_above] = Window(std::move(own), fewest, most);

  // For each member, the ordinary rows that a limit at its value lets in and one at the last does
  // not.
  const std::vector<double> others = mirrored_values(predicate, views, rows.ordinary);
  const double high = members.front(), low = members.back();
  const std::vector<double> near =
      pick<double>(others, [&](std::size_t k) { return others[k] >= low; });
  std::size_t let_in = 0;
  std::vector<std::size_t> entering(members.size());
  std::vector<double> highest(members.size() + 1, none);
  highest.back() = highest_below(others, low);
  for (const double value : near) {
    if (value >= high) {
      ++let_in;
      continue;
    }
    const std::size_t member = count_before(members, value, std::greater());
    ++entering[member];
    highest[member] = std::max(highest[member], value);
  }

  PlacedLimit best;
  double most_gain = -1;
  std::size_t last_kept = 0;
  for (std::size_t k = 0; k < members.size(); ++k) {
    let_in += entering[k];
    if (k + 1 < members.size() && members[k + 1] == members[k]) continue;
    const RowCounts passing{members_above + k + 1, let_in};
    if (const double gain = contest.gain_of(passing); gain > most_gain) {
      most_gain = gain;
      best = {members[k], passing};
      last_kept = k;
    }
  }
  const double shut_out = *std::max_element(highest.begin() + last_kept + 1, highest.end());

  // Later rows of either kind may reach a little further than these do. But between neighbouring
  // values of a coarse column there are none, and the members' own reads best.
  const double kept = best.limit, margin = shut_out == none ? 0 : kept / 4 - shut_out / 4;
  double inner = roundest_between(shut_out + margin, kept - margin);
  // A far rounder number near the edge of the gap is likely the true limit: 30, not 29.97.
  if (const double roundest = margin == 0 ? inner : roundest_between(shut_out, kept);
      significant_digits(roundest) + 2 <= significant_digits(inner))
    inner = roundest;
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  const bool coarse = margin == 0 || (is_whole(kept) && is_whole(shut_out) && !is_whole(inner)) ||
                      significant_digits(kept) < significant_digits(inner);
  best.limit = 0.0 + sign * (coarse ? kept : inner);
  return best;
}

}  // namespace lpexplain
