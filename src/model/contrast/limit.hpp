#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>

#include "data/predicate.hpp"
#include "model/contrast/gain.hpp"

namespace lpexplain {

/// Rows of a ContrastTable, of both kinds.
struct RowLists {
  Indices members;
  Indices ordinary;

  [[nodiscard]] RowCounts counts() const { return {members.size(), ordinary.size()}; }
  [[nodiscard]] RowLists passing(std::span<const Predicate> clause,
                                 const ColumnViews& views) const {
    return {rows_passing(clause, views, members), rows_passing(clause, views, ordinary)};
  }
  /// Both lists ascend, in this and in `others`.
  [[nodiscard]] RowLists without(const RowLists& others) const {
    RowLists rest;
    std::ranges::set_difference(members, others.members, std::back_inserter(rest.members));
    std::ranges::set_difference(ordinary, others.ordinary, std::back_inserter(rest.ordinary));
    return rest;
  }
};

/// What a condition is judged in.
struct Contest {
  const Gain& gain;
  RowCounts all;        ///< The rows that the whole rule is to tell apart.
  RowCounts matched{};  ///< Those that other clauses match already.

  [[nodiscard]] double gain_of(RowCounts more) const { return gain(matched + more, all); }
};

struct PlacedLimit {
  double limit = 0;
  RowCounts passing;
};

/// The strictest limit for `predicate` that keeps `count` of `members`. So many have a value.
double limit_keeping(const Predicate& predicate, const ColumnViews& views, const Indices& members,
                     std::size_t count);

/// The best limit for `predicate` among `rows`, of those that keep from `fewest` to `most` members.
/// It is the roundest number well inside the gap that it falls in. Empty if no member has a value.
std::optional<PlacedLimit> place_limit(const Predicate& predicate, const ColumnViews& views,
                                       const RowLists& rows, const Contest& contest,
                                       std::size_t fewest, std::size_t most);

/// The number with the fewest digits above `low` and up to `high`; of several, the most central.
double roundest_between(double low, double high);

}  // namespace lpexplain
