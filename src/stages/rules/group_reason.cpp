#include "stages/rules/group_reason.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "data/rule_text.hpp"
#include "model/calibration.hpp"
#include "stages/rules/rule_search.hpp"

namespace lpexplain {
namespace {

/// Whether ordinary rows meet each clause far less often than its thresholds would by chance.
bool breaks_a_relation(std::span<const Clause> clauses, const ColumnViews& ordinary) {
  const auto share = [&](const Clause& clause) {
    return static_cast<double>(count_matches({&clause, 1}, ordinary)) /
           static_cast<double>(ordinary.rows);
  };
  return std::ranges::all_of(clauses, [&](const Clause& clause) {
    return clause.size() == 2 && share(clause) < share({clause[0]}) * share({clause[1]}) / 3;
  });
}

constexpr std::string_view only_together = "each value is ordinary, the combination is not";

const char* side_of(const Predicate& predicate) {
  return predicate.test == Predicate::Test::at_least ? "high" : "low";
}

/// Such as "flow is low and speed is high".
std::string clause_phrase(const Clause& clause, const TableInfo& table) {
  std::string text;
  for (const Predicate& predicate : clause) {
    text += fmt::format("{}{} is {}", text.empty() ? "" : " and ", table.name_of(predicate.column),
                        side_of(predicate));
  }
  return text;
}

/// The kind of a group's rule, and the words that lead up to it.
Cause introduce_rule(const RuleBackground& background, const RowFilter& clauses, bool usual) {
  const TableInfo& table = background.table;
  const Predicate& first = clauses[0][0];
  const std::string& name = table.name_of(first.column);
  const char* side = clauses.size() > 1 ? "too low or too high" : side_of(first);
  if (first.term == Predicate::Term::trend) {
    return {ReasonKind::combination,
            fmt::format("{} is {} for its {} ({})", name, side, table.name_of(first.other),
                        usual ? only_together : "off the usual trend")};
  }
  if (columns_in(clauses).size() == 1) {
    return {ReasonKind::one_column, fmt::format("{} alone is {}", name, side)};
  }

  const bool singles =
      std::ranges::all_of(clauses, [](const Clause& clause) { return clause.size() == 1; });
  std::string lead = clause_phrase(clauses[0], table);
  if (clauses.size() > 1) lead += (singles ? " or " : ", or ") + clause_phrase(clauses[1], table);
  if (singles) return {ReasonKind::one_column, lead + " (either column alone)"};
  if (!usual || !breaks_a_relation(clauses, background.ordinary)) {
    return {ReasonKind::both_columns, lead + " (both columns)"};
  }
  if (clauses.size() == 1) {  // As the plot reads: the vertical column for the horizontal one.
    const auto [across, up] = std::ranges::minmax(clauses[0], {}, &Predicate::column);
    lead = clause_phrase({up}, table) + " for its " + table.name_of(across.column);
  }
  return {ReasonKind::combination, fmt::format("{} ({})", lead, only_together)};
}

Cause cause_without_rule(const TableInfo& table, const JudgedGroup& group, bool usual) {
  if (!group.plot) {
    return {ReasonKind::missing_values, "missing values keep these rows out of every plot"};
  }
  if (!group.clear) return {ReasonKind::not_judged, "too few ordinary rows to judge"};
  if (!*group.clear) {
    return {
        ReasonKind::nothing_stands_out,
        "nothing stands out: most of these rows look no odder than ordinary rows can by chance"};
  }
  const auto [across, up] = *group.plot;
  const std::string names = table.name_of(across) + " and " + table.name_of(up);
  return {.kind = usual ? ReasonKind::combination : ReasonKind::no_simple_rule,
          .text = usual ? fmt::format("in {}, {}; no simple rule holds", names, only_together)
                        : fmt::format("they stand out in {}, but no simple rule holds", names),
          .columns = {across, up}};
}

/// Empty if so many of `rows` could match by chance: a rule for two or three is easy to find. But a
/// rule that no ordinary row meets only words what the judge has already found.
std::optional<Rule> rule_beyond_chance(const RuleBackground& background, RowFilter clauses,
                                       const ColumnViews& rows) {
  const auto share_of = [&](const ColumnViews& views) {
    return Share{static_cast<std::size_t>(count_matches(clauses, views)), views.rows};
  };
  const Share own = share_of(rows), ordinary = share_of(background.ordinary);
  if (own.part == 0 || (ordinary.part > 0 && !is_crowd(own, ordinary, background.pairs_searched))) {
    return {};
  }
  Rule rule = spell_rule(std::move(clauses), background.table);
  rule.matches = static_cast<std::int64_t>(own.part);
  return rule;
}

}  // namespace

Cause draft_group_cause(const RuleBackground& background, const JudgedGroup& group,
                        const ColumnViews& members, bool usual) {
  std::optional<Rule> rule;
  if (can_have_rule(group)) {
    rule = rule_beyond_chance(background,
                              find_group_rule(*group.plot, members, background.ordinary), members);
  }
  if (!rule) return cause_without_rule(background.table, group, usual);
  Cause cause = introduce_rule(background, rule->clauses, usual);
  cause.columns = columns_in(rule->clauses);
  cause.rule = std::move(rule);
  return cause;
}

std::optional<Rule> draft_headline_rule(const RuleBackground& background,
                                        std::span<const ColumnNumber> columns,
                                        const ColumnViews& outliers) {
  return rule_beyond_chance(background, find_headline_rule(columns, outliers, background.ordinary),
                            outliers);
}

}  // namespace lpexplain
