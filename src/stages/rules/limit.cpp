#include "stages/rules/limit.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>

#include "base/number_text.hpp"
#include "base/pick.hpp"

namespace lpexplain {
namespace {

std::size_t count_from(std::span<const double> values, double low) {
  std::size_t count = 0;
  for (const double value : values) count += static_cast<std::size_t>(value >= low);
  return count;
}

/// Of the `spare` + 1 lowest of `members`, which ascend, the one that is best as a lower limit.
double best_lower_limit(std::span<const double> members, std::size_t spare,
                        std::span<const double> rivals, std::size_t ordinary_rows) {
  const std::vector<double> contested = pick(rivals, [&](std::size_t k) {
    return static_cast<int>(rivals[k] >= members[0]) & static_cast<int>(rivals[k] < members[spare]);
  });
  const std::size_t steps = std::clamp<std::size_t>(spare, 1, 16);
  double best = members[0], least_loss = std::numeric_limits<double>::infinity();
  for (std::size_t step = 0; step <= steps; ++step) {
    const double limit = members[spare * (steps - step) / steps];
    const auto lost =
        static_cast<double>(std::ranges::lower_bound(members, limit) - members.begin());
    const double let_in =
        static_cast<double>(count_from(contested, limit)) / static_cast<double>(ordinary_rows);
    if (rule_loss(0, let_in) > least_loss) break;  // Lower limits only let more in.
    const double loss = rule_loss(lost / static_cast<double>(members.size()), let_in);
    if (loss <= least_loss) {
      least_loss = loss;
      best = limit;
    }
  }
  return best;
}

/// Rounds a lower limit down, at most halfway to where it would let in 3% more of `rivals`.
double round_lower_limit(double limit, std::span<const double> rivals) {
  const std::size_t passed = count_from(rivals, limit);
  // With no rival below it, nothing tells how far is too far.
  for (int digits = passed < rivals.size() ? 2 : 12; digits < 15; ++digits) {
    const double rounded = floor_to_digits(limit, digits);
    if (count_from(rivals, rounded - (limit - rounded)) <= passed + passed / 32) return rounded;
  }
  return limit;
}

}  // namespace

Limit place_limit(std::vector<double> members, std::vector<double> rivals,
                  std::size_t ordinary_rows, double coverage) {
  std::ranges::sort(members);
  const auto needed = std::ceil(coverage * static_cast<double>(members.size()));
  const std::size_t spare = members.size() - static_cast<std::size_t>(needed);
  // The rivals are in random order, so the first few tell which side lets fewer in.
  std::ptrdiff_t lead = 0;
  for (const double rival : std::span(rivals).first(std::min<std::size_t>(rivals.size(), 512))) {
    lead += static_cast<int>(rival <= members.rbegin()[spare]) -
            static_cast<int>(rival >= members[spare]);
  }
  const bool at_least = lead >= 0;
  if (!at_least) {  // An upper limit is a lower limit in the mirror.
    std::ranges::transform(members, members.begin(), std::negate());
    std::ranges::reverse(members);
    std::ranges::transform(rivals, rivals.begin(), std::negate());
  }
  const double limit =
      round_lower_limit(best_lower_limit(members, spare, rivals, ordinary_rows), rivals);
  return {at_least, at_least ? limit : 0.0 - limit};
}

}  // namespace lpexplain
