#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace lpexplain {

/// Rows of both kinds: those that a rule is about, and ordinary ones.
struct RowCounts {
  std::size_t members = 0;
  std::size_t ordinary = 0;

  RowCounts operator+(RowCounts more) const {
    return {members + more.members, ordinary + more.ordinary};
  }
  RowCounts operator-(RowCounts less) const {
    return {members - less.members, ordinary - less.ordinary};
  }
};

/// What rules are judged by: the nats saved in saying which rows are members, once it is known
/// which rows match. By chance, a gain of g comes up about once in e^g tries.
class Gain {
 public:
  /// For up to so many rows.
  explicit Gain(std::size_t rows) : n_log_n_(rows + 1) {
    for (std::size_t n = 2; n <= rows; ++n)
      n_log_n_[n] = static_cast<double>(n) * std::log(static_cast<double>(n));
  }

  /// 0 unless members are commoner among the `matched` than among `all`.
  double operator()(RowCounts matched, RowCounts all) const {
    if (matched.members * all.ordinary <= matched.ordinary * all.members) return 0;
    return cost(all) - cost(matched) - cost(all - matched);
  }

 private:
  [[nodiscard]] double cost(RowCounts rows) const {
    return n_log_n_[rows.members + rows.ordinary] - n_log_n_[rows.members] -
           n_log_n_[rows.ordinary];
  }

  std::vector<double> n_log_n_;
};

}  // namespace lpexplain
