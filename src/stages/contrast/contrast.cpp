#include "stages/contrast/contrast.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "base/progress.hpp"
#include "model/contrast/reach.hpp"

namespace lpexplain {
namespace {

/// Whether `members` also pass a shorter and far weaker clause of limits. Theirs is
/// then no limit that differs by category, but a worse fault where two causes meet.
bool lie_in_weaker_clause(const FoundClause& own, const Indices& members,
                          std::span<const FoundClause> all, const ColumnViews& views) {
  constexpr double weaker = 10;
  return std::ranges::any_of(all, [&](const FoundClause& other) {
    return other.conditions.size() < own.conditions.size() &&
           std::ranges::all_of(other.clause(), &Predicate::has_limit) &&
           has_higher_odds(own.passing, other.passing, weaker) &&
           10 * rows_passing(other.clause(), views, members).size() >= 9 * members.size();
  });
}

Combination combination_of(const FoundClause& best, std::span<const FoundClause> all,
                           const ContrastTable& table, const Symptoms& symptoms) {
  const Clause clause = best.clause();
  const ColumnViews& views = table.views();
  const RowLists matched =
      RowLists{count_to(table.outliers()), table.ordinary_rows()}.passing(clause, views);
  Combination found{sorted_distinct(columns_in({&clause, 1})), std::vector<float>(table.outliers()),
                    best.conditions};
  const float share =
      static_cast<float>(matched.ordinary.size()) / static_cast<float>(table.ordinary());
  const float strength = std::max(
      beyond_single_columns(symptoms, found.columns, matched.members, share), plain_strength);
  for (const std::int32_t member : matched.members) found.strengths[member] = strength;

  // A limit that differs by category is still one cause.
  const auto is_category = [&](ColumnNumber column) { return views.category(column) != nullptr; };
  if (!std::ranges::all_of(found.columns, is_category) &&
      !lie_in_weaker_clause(best, matched.members, all, views))
    std::erase_if(found.columns, is_category);
  return found;
}

/// Two causes that share a condition are first found as one loose clause. Gives exact clauses that
/// keep its limits on single columns and match nearly all of its members, if there are any.
std::vector<FoundClause> exact_parts(RuleSearch& search, const FoundClause& loose,
                                     const RowLists& rows, std::span<const ColumnNumber> columns) {
  FoundClause shared = loose;
  std::erase_if(shared.conditions,
                [](const Condition& each) { return !each.predicate.has_one_column(); });
  if (2 * loose.passing.ordinary < loose.passing.members || shared.conditions.size() > 2) return {};

  const ColumnViews& views = search.table().views();
  RowLists left = rows.passing(shared.clause(), views);
  const Indices terms = search.plain_terms_for(left.members, columns);
  std::vector<FoundClause> parts;
  for (RowCounts matched; 20 * matched.members < 19 * loose.passing.members;) {
    std::optional<FoundClause> part = search.clause_beyond_chance(left, terms, 1);
    if (!part) return {};
    matched = matched + part->passing;
    if (8 * matched.ordinary > loose.passing.ordinary) return {};
    left = left.without(left.passing(part->clause(), views));
    std::ranges::copy(shared.conditions, std::back_inserter(part->conditions));
    parts.push_back(*std::move(part));
  }
  return parts;
}

/// Lets each clause take in the outliers that no other matches, where they are hit by its cause.
void widen_each(std::span<FoundClause> clauses, const RuleSearch& search) {
  const ContrastTable& table = search.table();
  RowLists unmatched{count_to(table.outliers())};
  for (const FoundClause& each : clauses)
    unmatched = unmatched.without(unmatched.passing(each.clause(), table.views()));
  for (FoundClause& each : clauses) {
    const Clause kept = widened(each.clause(), each.price(), search, unmatched.members);
    std::erase_if(each.conditions,
                  [&](const Condition& condition) { return !contains(kept, condition.predicate); });
  }
}

/// Clauses that limit the same terms on the same sides are one law, whose limit differs by
/// category. Its strictest limit needs no category and seems to say no more than a single column,
/// so each clause takes the strength of the strongest.
void share_strengths(std::span<Combination> clauses) {
  const auto limits_of = [](const Combination& clause) {
    std::set<std::tuple<std::vector<ColumnNumber>, Predicate::Term, Predicate::Test>> limits;
    for (const Condition& condition : clause.conditions) {
      const Predicate& each = condition.predicate;
      if (each.has_limit()) limits.emplace(columns_of(each), each.term, each.test);
    }
    return limits;
  };
  for (Combination& clause : clauses) {
    const auto limits = limits_of(clause);
    for (const Combination& other : clauses) {
      if (limits.empty() || other.columns != clause.columns || limits_of(other) != limits) continue;
      const float strongest = std::ranges::max(other.strengths);
      for (float& strength : clause.strengths)
        strength = strength > 0 ? std::max(strength, strongest) : 0;
    }
  }
}

/// The best pairs of at least three of `members`, commonest first.
std::vector<ColumnPair> favourite_pairs(std::span<const std::optional<ColumnPair>> best_pairs,
                                        const Indices& members) {
  constexpr std::size_t least_votes = 3, most_pairs = 8;
  std::map<ColumnPair, std::size_t> votes;
  for (const std::int32_t member : members) {
    if (!best_pairs.empty() && best_pairs[member]) ++votes[*best_pairs[member]];
  }
  std::vector<ColumnPair> pairs;
  for (const auto& [pair, count] : votes) {
    if (count >= least_votes) pairs.push_back(pair);
  }
  std::ranges::stable_sort(pairs, std::greater(),
                           [&](const ColumnPair& pair) { return votes[pair]; });
  pairs.resize(std::min(pairs.size(), most_pairs));
  return pairs;
}

}  // namespace

std::vector<Combination> cover_with_clauses(const Context& context, RuleSearch& search,
                                            const Symptoms& symptoms,
                                            std::span<const ColumnNumber> columns,
                                            std::span<const std::optional<ColumnPair>> best_pairs,
                                            std::size_t most) {
  const ContrastTable& table = search.table();
  std::vector<FoundClause> found;
  RowLists left = search.against_ordinary(count_to(table.outliers()));
  const auto add_clause = [&](std::span<const ColumnNumber> among) {
    if (found.size() >= most || left.members.empty() || left.ordinary.empty()) return false;
    check_stop(context);
    const auto best = search.clause_beyond_chance(left, search.terms_for(left.members, among));
    if (!best) return false;
    std::vector<FoundClause> parts = exact_parts(search, *best, left, among);
    if (parts.empty()) parts = narrowed(*best, search, left, among);
    if (parts.empty()) parts = {*best};
    for (const FoundClause& part : parts) {
      found.push_back(part);
      // Ordinary rows go too, or else whatever the clause does not match would look rich in
      // outliers.
      left = left.without(left.passing(part.clause(), table.views()));
    }
    return true;
  };
  while (add_clause(columns)) {
  }
  for (const auto& [first, second] : favourite_pairs(best_pairs, left.members)) {
    while (add_clause(std::array{first, second})) {
    }
  }
  widen_each(found, search);
  std::vector<Combination> combinations;
  combinations.reserve(found.size());
  for (const FoundClause& each : found)
    combinations.push_back(combination_of(each, found, table, symptoms));
  share_strengths(combinations);
  return combinations;
}

}  // namespace lpexplain
