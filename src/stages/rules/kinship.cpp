#include "stages/rules/kinship.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace lpexplain {
namespace {

std::map<ColumnNumber, Change> signs_of(const GroupRule& rule) {
  std::map<ColumnNumber, Change> signs;
  for (std::size_t k = 0; k < rule.columns.size(); ++k) signs[rule.columns[k]] = rule.changes[k];
  return signs;
}

double mean_distance(std::span<const Symptom> cells, const Indices& members) {
  double sum = 0;
  for (const std::int32_t member : members) sum += cells[member].distance;
  return sum / static_cast<double>(members.size());
}

std::vector<ColumnNumber> tested_by(const GroupRule& rule) {
  return sorted_distinct(columns_in(rule.clauses));
}

}  // namespace

Kinship::Kinship(std::span<const JudgedGroup> groups, const ContrastTable& table,
                 const Symptoms& symptoms)
    : groups_(groups), table_(table), symptoms_(symptoms) {}

bool Kinship::is_proven(std::size_t group) const {
  return groups_[group].rule.support == Support::beyond_chance;
}

bool Kinship::holds_for(std::span<const Clause> clauses, const Indices& members) const {
  return 10 * rows_passing_any(clauses, table_.views(), members).size() >= 9 * members.size();
}

double Kinship::rate_under(const RowFilter& clauses, const RowFilter& but_for) const {
  const Indices passing = rows_passing_any(clauses, table_.views(), count_to(table_.rows()));
  const Indices rows =
      RowLists{passing}.without({rows_passing_any(but_for, table_.views(), passing)}).members;
  return static_cast<double>(position_in(rows, static_cast<std::int32_t>(table_.outliers()))) /
         static_cast<double>(std::max<std::size_t>(rows.size(), 1));
}

std::vector<ColumnNumber> Kinship::columns_that_hold(const RowFilter& clauses,
                                                     const Indices& members) const {
  RowFilter holding = clauses;
  if (holding.size() == 1) {
    std::erase_if(holding[0],
                  [&](const Predicate& each) { return !holds_for(RowFilter{{each}}, members); });
  }
  return holds_for(holding, members) ? sorted_distinct(columns_in(holding))
                                     : std::vector<ColumnNumber>();
}

bool Kinship::is_variant(std::size_t one, std::size_t other) const {
  const JudgedGroup &first = groups_[one], &second = groups_[other];
  if (!is_proven(one) || !is_proven(other) || signs_of(first.rule) != signs_of(second.rule))
    return false;
  const auto is_as_far = [&](ColumnNumber column) {
    const std::span<const Symptom> cells = symptoms_.in(column);
    return std::abs(mean_distance(cells, first.members) - mean_distance(cells, second.members)) < 1;
  };
  return std::ranges::all_of(first.rule.columns, is_as_far) &&
         holds_for(second.rule.clauses, first.members);
}

std::optional<std::size_t> Kinship::overlap_of(std::size_t group) const {
  const GroupRule& rule = groups_[group].rule;
  const std::vector<ColumnNumber> own = tested_by(rule);
  // A further sign would show that it is a cause of its own.
  if (rule.columns.size() > own.size()) return std::nullopt;
  std::vector<ColumnNumber> theirs;
  std::vector<std::size_t> causes;
  for (std::size_t other = 0; other < groups_.size(); ++other) {
    const GroupRule& cause = groups_[other].rule;
    if (other == group || !is_proven(other) || !std::ranges::includes(own, tested_by(cause)))
      continue;
    // Its rule may have a condition just to shut this group out.
    const std::vector<ColumnNumber> holding =
        columns_that_hold(cause.clauses, groups_[group].members);
    if (holding.empty() || holding == own) continue;
    causes.push_back(other);
    theirs.insert(theirs.end(), holding.begin(), holding.end());
  }
  if (causes.size() != 2 || sorted_distinct(theirs) != own) return std::nullopt;
  const auto rate_alone = [&](std::size_t cause) {
    return rate_under(groups_[cause].rule.clauses, rule.clauses);
  };
  if (rate_under(rule.clauses) > least_lift * (rate_alone(causes[0]) + rate_alone(causes[1])))
    return std::nullopt;
  const auto home = std::ranges::max(causes, {}, [&](std::size_t cause) {
    return std::pair(tested_by(groups_[cause].rule) == own, rate_alone(cause));
  });
  // Else that one is the overlap, and this the part of a cause that it leaves.
  if (rate_under(rule.clauses) < rate_alone(home)) return std::nullopt;
  return home;
}

bool Kinship::obeys_law_of(std::size_t one, std::size_t other) const {
  constexpr double exact_rate = 0.9;
  const GroupRule& law = groups_[other].rule;
  const auto is_theirs = [&](const auto& sign) {
    return sign.second == Change::combination || contains(law.columns, sign.first);
  };
  const auto is_the_law = [&](const Clause& clause) {
    return clause[0].term != Predicate::Term::column && same_term(clause[0], law.clauses[0][0]);
  };
  return is_proven(other) && std::ranges::all_of(law.clauses, is_the_law) &&
         std::ranges::all_of(signs_of(groups_[one].rule), is_theirs) &&
         holds_for(law.clauses, groups_[one].members) && rate_under(law.clauses) >= exact_rate;
}

}  // namespace lpexplain
