#include "stages/rules/rules.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>
#include <utility>

#include "base/number_text.hpp"
#include "model/contrast/reach.hpp"
#include "stages/rules/profile.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_clauses = 4;

/// In the order that reads best: terms of two columns, limits from low to high, then categories.
void put_in_order(Clause& clause) {
  std::ranges::stable_sort(clause, {}, [](const Predicate& each) {
    return std::tuple(!each.has_limit(), each.term == Predicate::Term::column,
                      each.test == Predicate::Test::differs, columns_of(each), each.test);
  });
}

/// Adds `clause`, or its values to a clause that differs from it in nothing else.
void add_clause(RowFilter& clauses, Clause clause) {
  put_in_order(clause);
  for (Clause& earlier : clauses) {
    const auto [own, other] = std::ranges::mismatch(clause, earlier);
    if (clause.size() != earlier.size() || own == clause.end() || own->column != other->column)
      continue;
    if (own->test != Predicate::Test::in || other->test != own->test ||
        !std::equal(own + 1, clause.end(), other + 1))
      continue;
    std::ranges::copy(own->values, std::back_inserter(other->values));
    std::ranges::sort(other->values);
    return;
  }
  clauses.push_back(std::move(clause));
}

/// Beside an exact rule, the first half of a good clause only does harm, and the search may pass it
/// by. So if many members are left, they are also searched as if there were no others.
FoundClause further_clause(const RuleSearch& search, const RowLists& left, const Contest& contest,
                           const Indices& terms) {
  FoundClause found = search.best_clause(left, contest, terms);
  if (!found.conditions.empty() || 5 * left.members.size() < contest.all.members) return found;
  found = search.best_clause(left, {search.gain(), left.counts()}, terms);
  return search.best_clause(left, contest, terms, found.conditions, 0);
}

/// Adds clauses for the members that are left, while they are worth their words.
FoundRule cover(const RuleSearch& search, const RuleRequest& group, const Indices& terms) {
  const ContrastTable& table = search.table();
  RowLists left = search.against_ordinary(group.members);
  Contest contest{search.gain(), left.counts()};
  FoundRule rule;
  while (rule.clauses.size() < most_clauses && !left.members.empty()) {
    const FoundClause found = rule.clauses.empty()
                                  ? search.best_clause(left, contest, terms, group.start)
                                  : further_clause(search, left, contest, terms);
    if (found.conditions.empty()) break;
    const FoundRule more = rule.clauses.empty()
                               ? with_limits_by_category(found, table, left, contest, group.columns)
                               : FoundRule{{found.clause()}, found.price()};
    for (const Clause& clause : more.clauses) {
      left = left.without(left.passing(clause, table.views()));
      add_clause(rule.clauses, clause);
    }
    if (rule.leading_clauses == 0) rule.leading_clauses = more.clauses.size();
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

/// The rule without its last clause, if the few members that need it have another group's cause
/// too.
RowFilter without_borrowed_clause(const ContrastTable& table, const Indices& members,
                                  std::span<const FoundRule> rules, const FoundRule& rule) {
  if (rule.clauses.size() <= rule.leading_clauses) return rule.clauses;
  RowFilter shorter(rule.clauses.begin(), rule.clauses.end() - 1);
  const Indices needing = RowLists{rows_passing(rule.clauses.back(), table.views(), members)}
                              .without({rows_passing_any(shorter, table.views(), members)})
                              .members;
  RowFilter others;
  for (const FoundRule& other : rules) {
    if (&other != &rule) others.insert(others.end(), other.clauses.begin(), other.clauses.end());
  }
  const bool borrowed =
      4 * needing.size() <= members.size() &&
      4 * rows_passing_any(others, table.views(), needing).size() >= 3 * needing.size();
  return borrowed ? shorter : rule.clauses;
}

RowLists all_rows(const RuleSearch& search) {
  return search.against_ordinary(count_to(search.table().outliers()));
}

Support support_for(const RuleSearch& search, const FoundRule& rule, const RowLists& all) {
  if (rule.clauses.empty()) return Support::unknown;
  const RowCounts passing{
      rows_passing_any(rule.clauses, search.table().views(), all.members).size(),
      rows_passing_any(rule.clauses, search.table().views(), all.ordinary).size()};
  const bool marked = is_marked(passing, all.counts());
  if (marked && search.gain()(passing, all.counts()) >= rule.price + least_saving)
    return Support::beyond_chance;
  if (20 * passing.ordinary > all.ordinary.size()) return Support::loose;
  const double expected = static_cast<double>(passing.ordinary * all.members.size()) /
                          static_cast<double>(all.ordinary.size());
  return marked && static_cast<double>(passing.members) >= expected + 4 * std::sqrt(expected)
             ? Support::unknown
             : Support::by_chance;
}

/// Where large causes make outliers common, a few more in one place prove little. So a rule that
/// falls short among all rows is tried again among those that the proven rules leave.
std::vector<Support> supports_for(const RuleSearch& search, std::span<const FoundRule> rules) {
  const RowLists all = all_rows(search);
  std::vector<Support> supports(rules.size());
  parallel_for(rules.size(),
               [&](std::size_t k) { supports[k] = support_for(search, rules[k], all); });
  if (!contains(supports, Support::unknown)) return supports;
  RowLists left = all;
  for (std::size_t k = 0; k < rules.size(); ++k) {
    if (supports[k] != Support::beyond_chance) continue;
    for (const Clause& clause : rules[k].clauses)
      left = left.without(left.passing(clause, search.table().views()));
  }
  for (std::size_t k = 0; k < rules.size(); ++k) {
    if (supports[k] == Support::unknown &&
        support_for(search, rules[k], left) == Support::beyond_chance)
      supports[k] = Support::beyond_chance;
  }
  return supports;
}

/// Some term of two columns fits any few rows, so it stands only if it is beyond chance.
FoundRule plainest_cover(const RuleSearch& search, const RuleRequest& group, const Indices& terms) {
  FoundRule rule = cover(search, group, terms);
  const auto joins_columns = [](const Clause& clause) {
    return !std::ranges::all_of(clause, &Predicate::has_one_column);
  };
  if (std::ranges::none_of(rule.clauses, joins_columns) ||
      support_for(search, rule, all_rows(search)) != Support::unknown)
    return rule;
  return cover(search, {group.members, group.columns}, search.without_pairs(terms));
}

/// The limits of one term read best from the mildest to the strictest.
RowFilter in_reading_order(RowFilter clauses) {
  const auto limited = [](const Clause& clause) {
    return std::tuple(columns_of(clause[0]), clause[0].term, clause[0].test);
  };
  if (std::ranges::all_of(clauses, [&](const Clause& clause) {
        return clause[0].has_limit() && limited(clause) == limited(clauses[0]);
      })) {
    std::ranges::stable_sort(clauses, {}, [](const Clause& clause) {
      return clause[0].test == Predicate::Test::at_least ? clause[0].limit : -clause[0].limit;
    });
  }
  return clauses;
}

/// A band that holds just one value names it: "depot is 137".
RowFilter with_lone_values_named(RowFilter clauses, const ContrastTable& table) {
  RowFilter named;
  for (Clause& clause : clauses) {
    const auto band =
        std::ranges::adjacent_find(clause, [](const Predicate& a, const Predicate& b) {
          const auto is_plain = [](const Predicate& each) {
            return each.has_limit() && each.term == Predicate::Term::column;
          };
          return is_plain(a) && is_plain(b) && a.column == b.column;
        });
    if (band != clause.end()) {
      const std::span<const double> values = table.views().numbers[band->column];
      const Indices within = rows_passing({band, 2}, table.views(), count_to(table.rows()));
      const auto is_first = [&](std::int32_t row) { return values[row] == values[within[0]]; };
      if (within.size() > 1 && std::ranges::all_of(within, is_first)) {
        *band = {.column = band->column,
                 .test = Predicate::Test::in,
                 .values = {number_text(values[within[0]])}};
        clause.erase(band + 1);
      }
    }
    add_clause(named, std::move(clause));
  }
  return named;
}

/// A ratio stands the way up that gives the rounder limit: dose / weight ≥ 7, and not 0.1427.
void turn_ratios(Clause& clause, const RuleSearch& search, const Indices& members) {
  const ColumnViews& views = search.table().views();
  for (Predicate& ratio : clause) {
    const auto is_alike = [&](const Predicate& other) { return same_term(ratio, other); };
    if (ratio.term != Predicate::Term::ratio || std::ranges::count_if(clause, is_alike) > 1 ||
        contains(views.numbers[ratio.column], 0.0))
      continue;
    Predicate turned = ratio;
    std::swap(turned.column, turned.other);
    using enum Predicate::Test;
    turned.test = ratio.test == at_least ? at_most : at_least;
    Clause rest = clause;
    std::erase(rest, ratio);
    const RowLists rows = search.against_ordinary(members).passing(rest, views);
    const std::size_t kept = rows_passing({&ratio, 1}, views, rows.members).size();
    const auto placed =
        place_limit(turned, views, rows, {search.gain(), rows.counts()}, kept, kept);
    if (!placed) continue;
    turned.limit = placed->limit;
    const auto awkwardness = [](const Predicate& each) {
      return std::pair(significant_digits(each.limit), each.test != at_least);
    };
    if (significant_digits(turned.limit) <= 2 && awkwardness(turned) < awkwardness(ratio))
      ratio = std::move(turned);
  }
}

/// What the rule says of a column that does not set the group apart by itself.
Change change_by_rule(const RowFilter& clauses, ColumnNumber column) {
  std::vector<Change> changes;
  for (const Clause& clause : clauses) {
    for (const Predicate& predicate : clause) {
      if (predicate.column != column || !predicate.has_one_column()) continue;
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
  std::vector<ColumnDifference> differences;
  for (const ColumnNumber column : symptoms.columns) {
    if (const auto found = difference_in(symptoms, column, some)) {
      differences.push_back(*found);
    } else if (contains(tested, column)) {
      differences.push_back({column, change_by_rule(rule.clauses, column)});
    }
  }
  std::ranges::stable_sort(differences, std::greater(), [&](const ColumnDifference& each) {
    return std::tuple(contains(flags, each.column), contains(tested, each.column), each.size,
                      !tested.empty() && each.column == rule.clauses[0][0].column);
  });
  for (const ColumnDifference& each : differences) {
    rule.columns.push_back(each.column);
    rule.changes.push_back(each.change);
  }
}

}  // namespace

std::vector<GroupRule> find_rules(const Engine& engine, RuleSearch& search,
                                  const Symptoms& symptoms, std::span<const RuleRequest> groups,
                                  std::span<const ColumnNumber> flags, KnownRules& known) {
  std::vector<Indices> terms;
  for (const RuleRequest& group : groups)
    terms.push_back(search.terms_for(group.members, group.columns, group.hints));
  std::vector<FoundRule> found(groups.size());
  engine.for_each_job(groups.size(), [&](std::size_t k) {
    const auto earlier = known.find({groups[k].members, terms[k]});
    found[k] =
        earlier != known.end() ? earlier->second : plainest_cover(search, groups[k], terms[k]);
  });
  for (std::size_t k = 0; k < groups.size(); ++k) known[{groups[k].members, terms[k]}] = found[k];

  std::vector<FoundRule> trimmed(groups.size());
  parallel_for(groups.size(), [&](std::size_t k) {
    trimmed[k] = {without_borrowed_clause(search.table(), groups[k].members, found, found[k]),
                  found[k].price};
  });
  const std::vector<Support> supports = supports_for(search, trimmed);

  std::vector<GroupRule> rules(groups.size());
  parallel_for(groups.size(), [&](std::size_t k) {
    GroupRule& rule = rules[k];
    rule.support = supports[k];
    if (rule.support != Support::loose) rule.clauses = in_reading_order(trimmed[k].clauses);
    // First, so that the column that marks the worst part stays among the group's signs.
    add_columns(symptoms, groups[k].members, flags, rule);
    if (rule.support == Support::beyond_chance && rule.clauses.size() == 1)
      rule.clauses[0] = widened(rule.clauses[0], trimmed[k].price, search, groups[k].members);
    if (rule.clauses.size() == 1) turn_ratios(rule.clauses[0], search, groups[k].members);
    rule.clauses = with_lone_values_named(std::move(rule.clauses), search.table());
    rule.matching = rows_passing_any(rule.clauses, search.table().views(), groups[k].members);
  });
  return rules;
}

RowFilter find_headline(RuleSearch& search, std::span<const ColumnNumber> columns) {
  const RowLists all = all_rows(search);
  const auto found =
      search.clause_beyond_chance(all, search.plain_terms_for(all.members, columns), 1);
  const bool holds = found && 10 * found->passing.members >= 9 * all.members.size() &&
                     10 * found->passing.ordinary <= all.ordinary.size();
  return holds ? RowFilter{found->clause()} : RowFilter();
}

}  // namespace lpexplain
