#pragma once

#include <cstddef>
#include <vector>

namespace lpexplain {

/// What rules are judged by: letting in 1% of the ordinary rows is as bad as losing 4% of the
/// members.
inline double rule_loss(double members_lost, double ordinary_let_in) {
  return members_lost + 4 * ordinary_let_in;
}

struct Limit {
  bool at_least = true;
  double value = 0;
};

/// A round, one-sided limit that keeps at least the share `coverage` of `members`, and more where
/// that lets few of `rivals` in. Those are some of `ordinary_rows` rows. All values are finite, and
/// `members` is not empty.
Limit place_limit(std::vector<double> members, std::vector<double> rivals,
                  std::size_t ordinary_rows, double coverage);

}  // namespace lpexplain
