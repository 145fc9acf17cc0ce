#include "stages/rules/rules.hpp"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

#include "stages/rules/category_limits.hpp"
#include "stages/rules/profile.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_clauses = 4;

/// Adds clauses for the members that are left, while they are worth their words.
FoundRule cover(const RuleSearch& search, const RuleRequest& group, const Indices& terms) {
  const ContrastTable& table = search.table();
  RowLists left = search.against_ordinary(group.members);
  Contest contest{search.gain(), left.counts()};
  FoundRule rule;
  while (rule.clauses.size() < most_clauses && !left.members.empty()) {
    const FoundClause found = search.best_clause(left, contest, terms);
    if (found.clause.empty()) break;
    const FoundRule more = rule.clauses.empty()
                               ? with_limits_by_category(found, table, left, contest, group.columns)
                               : FoundRule{{found.clause}, found.price};
    for (const Clause& clause : more.clauses) {
      left = left.without(left.passing(clause, table.views()));
      rule.clauses.push_back(clause);
    }
    rule.price += more.price;
    contest.matched = rule.passing = contest.all - left.counts();
    if (RuleSearch::worth(contest, {left.members.size(), 0}, least_saving, 1) <=
        contest.gain_of({}))
      break;
  }
  const bool holds =
      2 * rule.passing.members > contest.all.members && is_marked(rule.passing, contest.all);
  return holds ? rule : FoundRule();
}

Indices passing_any(const RowFilter& clauses, const ContrastTable& table, const Indices& rows) {
  Indices passing;
  for (const Clause& clause : clauses)
    std::ranges::copy(rows_passing(clause, table.views(), rows), std::back_inserter(passing));
  return sorted_distinct(std::move(passing));
}

bool is_beyond_chance(const RuleSearch& search, const FoundRule& rule) {
  const RowLists all = search.against_ordinary(count_to(search.table().outliers()));
  const RowCounts passing{passing_any(rule.clauses, search.table(), all.members).size(),
                          rule.passing.ordinary};
  return search.gain()(passing, all.counts()) >= rule.price + least_saving &&
         is_marked(passing, all.counts());
}

/// What the rule says of a column that does not set the group apart by itself.
Change change_by_rule(const RowFilter& clauses, ColumnNumber column) {
  std::vector<Change> changes;
  for (const Clause& clause : clauses) {
    for (const Predicate& predicate : clause) {
      if (predicate.column != column || predicate.term != Predicate::Term::column) continue;
      using enum Predicate::Test;
      changes.push_back(predicate.test == at_least  ? Change::high
                        : predicate.test == at_most ? Change::low
                        : predicate.test == missing ? Change::missing
                                                    : Change::category);
    }
  }
  changes = sorted_distinct(std::move(changes));
  return changes.size() == 1 ? changes[0] : Change::combination;
}

/// Flags lead, then the rule's columns, and then the rest, each by how much they differ.
void add_columns(const Symptoms& symptoms, const Indices& members,
                 std::span<const ColumnNumber> flags, GroupRule& rule) {
  const std::vector<ColumnNumber> tested = columns_in(rule.clauses);
  const Indices some = thinned(members, 1024);
  std::vector<Difference> differences;
  for (const ColumnNumber column : symptoms.columns) {
    if (const auto found = difference_in(symptoms, column, some)) {
      differences.push_back(*found);
    } else if (contains(tested, column)) {
      differences.push_back({column, change_by_rule(rule.clauses, column)});
    }
  }
  std::ranges::stable_sort(differences, std::greater(), [&](const Difference& each) {
    return std::tuple(contains(flags, each.column), contains(tested, each.column), each.size);
  });
  for (const Difference& each : differences) {
    rule.columns.push_back(each.column);
    rule.changes.push_back(each.change);
  }
}

}  // namespace

std::vector<GroupRule> find_rules(const Engine& engine, RuleSearch& search,
                                  const Symptoms& symptoms, std::span<const RuleRequest> groups,
                                  std::span<const ColumnNumber> flags) {
  std::vector<Indices> terms;
  for (const RuleRequest& group : groups)
    terms.push_back(search.terms_for(group.members, group.columns, group.hints));
  std::vector<GroupRule> rules(groups.size());
  engine.for_each_job(groups.size(), [&](std::size_t k) {
    const FoundRule found = cover(search, groups[k], terms[k]);
    rules[k] = {found.clauses, is_beyond_chance(search, found),
                passing_any(found.clauses, search.table(), groups[k].members)};
    add_columns(symptoms, groups[k].members, flags, rules[k]);
  });
  return rules;
}

RowFilter find_headline(RuleSearch& search, std::span<const ColumnNumber> columns) {
  const RowLists all = search.against_ordinary(count_to(search.table().outliers()));
  const Contest contest{search.gain(), all.counts()};
  const FoundClause found = search.best_clause(all, contest, search.terms_of(columns), 1);
  const bool holds = 10 * found.passing.members >= 9 * all.members.size() &&
                     10 * found.passing.ordinary <= all.ordinary.size() &&
                     contest.gain_of(found.passing) >= found.price + least_saving;
  return holds ? RowFilter{found.clause} : RowFilter();
}

}  // namespace lpexplain
