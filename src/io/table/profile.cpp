#include "io/table/profile.hpp"

#include <algorithm>

namespace lpexplain::io {

Kind Profile::main_kind() const {
  return std::max({Kind::number, Kind::time, Kind::date},
                  [&](Kind a, Kind b) { return of(a).count < of(b).count; });
}

Tally Profile::strays(Kind kind) const {
  Tally strays;
  for (const Kind other : {Kind::number, Kind::time, Kind::date, Kind::word}) {
    if (other != kind) strays.add(of(other));
  }
  return strays;
}

void Profile::add(const Profile& later, RowNumber first_row) {
  for (std::size_t k = 0; k < kind_count; ++k) kinds[k].add(later.kinds[k], first_row);
  for (std::size_t k = 0; k < clue_count; ++k) clues[k].add(later.clues[k], first_row);
  whole &= later.whole;
  rising &= later.rising && later.min() > max();
  low.add(later.low.value, later.low.count);
  low.add(later.low.next);
  high.add(later.high.value, later.high.count);
  high.add(later.high.next);
}

}  // namespace lpexplain::io
