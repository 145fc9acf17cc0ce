#include "stages/rules/group_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/number_text.hpp"
#include "data/rule_text.hpp"
#include "model/change/code_values.hpp"
#include "model/contrast/covariance.hpp"

namespace lpexplain {
namespace {

using Test = Predicate::Test;

constexpr std::string_view only_together = "each value is ordinary, the combination is not";

/// Whether most of the members that have values in `columns` have a usual one in each.
bool mostly_usual(std::span<const ColumnNumber> columns, const ColumnViews& views,
                  const Indices& members, RowDescriber& describer) {
  std::vector<std::int8_t> votes(members.size(), 1);
  for (const ColumnNumber column : columns) {
    const auto usual =
        views.category(column) == nullptr ? describer.usual_range(column) : std::nullopt;
    if (!usual) return false;
    for (std::size_t row = 0; row < members.size(); ++row) {
      const double value = views.numbers[column][members[row]];
      if (votes[row] != 0 && !usual->holds(value)) votes[row] = std::isnan(value) ? 0 : -1;
    }
  }
  return std::ranges::count(votes, 1) > std::ranges::count(votes, -1);
}

/// Whether ordinary rows pass each clause far less often than its conditions would by chance.
bool breaks_a_relation(const RowFilter& clauses, const ContrastTable& sampled) {
  const Indices ordinary = thinned(sampled.ordinary_rows(), 4096);
  const auto share = [&](const Clause& clause) {
    return static_cast<double>(rows_passing(clause, sampled.views(), ordinary).size()) /
           static_cast<double>(ordinary.size());
  };
  return std::ranges::all_of(clauses, [&](const Clause& clause) {
    double by_chance = 1;
    for (const ColumnNumber column : columns_in({&clause, 1})) {
      Clause own = clause;
      std::erase_if(own, [&](const Predicate& predicate) { return predicate.column != column; });
      by_chance *= share(own);
    }
    return share(clause) < by_chance / 3;
  });
}

/// Such as "flow is low", "flow is low for its speed" or "site is north".
std::string phrase(const TableInfo& table, const Predicate& predicate, std::string_view side = {}) {
  if (!predicate.has_limit()) return spell_rule({{predicate}}, table).text;
  const bool is_date =
      predicate.term == Predicate::Term::column && contains(table.date_features, predicate.column);
  if (side.empty() && is_date) side = predicate.test == Test::at_least ? "late" : "early";
  if (side.empty()) side = predicate.test == Test::at_least ? "high" : "low";
  if (!predicate.has_slope()) return fmt::format("{} is {}", spell_term(predicate, table), side);
  return fmt::format("{} is {} for its {}", table.name_of(predicate.column), side,
                     table.name_of(predicate.other));
}

std::string clause_phrase(const TableInfo& table, const Clause& clause) {
  std::vector<std::string> phrases;
  for (auto each = clause.begin(); each != clause.end(); ++each) {
    const auto shares_term = [&](const Predicate& other) {
      return each->has_limit() && other.has_limit() && same_term(*each, other);
    };
    if (std::any_of(clause.begin(), each, shares_term)) continue;
    phrases.push_back(phrase(
        table, *each, std::any_of(each + 1, clause.end(), shares_term) ? "in one band" : ""));
  }
  return fmt::to_string(fmt::join(phrases, " and "));
}

/// The category by which the clauses' limits differ, if that is all that they differ in.
std::optional<ColumnNumber> limits_differ_by(const RowFilter& clauses) {
  const Clause& plain = clauses.back();
  const ColumnNumber column = clauses[0].back().column;
  const auto alike = [](const Predicate& a, const Predicate& b) {
    return same_term(a, b) && a.test == b.test;
  };
  const bool all = std::all_of(clauses.begin(), clauses.end() - 1, [&](const Clause& clause) {
    return clause.back().test == Test::in && clause.back().column == column &&
           std::ranges::equal(std::span(clause).first(clause.size() - 1), plain, alike);
  });
  return clauses.size() > 1 && all ? std::optional(column) : std::nullopt;
}

std::string rule_phrase(const TableInfo& table, const RowFilter& clauses) {
  if (const auto category = limits_differ_by(clauses))
    return fmt::format("{}, past a limit that differs by {}", clause_phrase(table, clauses.back()),
                       table.name_of(*category));
  const bool singles =
      std::ranges::all_of(clauses, [](const Clause& clause) { return clause.size() == 1; });
  const Predicate& first = clauses[0][0];
  if (singles && clauses.size() == 2 && first.has_limit() && clauses[1][0].has_limit() &&
      same_term(first, clauses[1][0]))
    return phrase(table, first, "too low or too high");
  std::vector<std::string> phrases;
  for (const Clause& clause : clauses) {
    if (std::string text = clause_phrase(table, clause); !contains(phrases, text))
      phrases.push_back(std::move(text));
  }
  if (clauses.size() > 1 && phrases == std::vector{phrase(table, first, "in one band")})
    return phrase(table, first, fmt::format("in {} bands", clauses.size()));
  return fmt::to_string(fmt::join(phrases, singles ? " or " : ", or "));
}

/// For the words of a plain rule: "status is one of 500, 503" in place of "status is high".
GroupRule with_codes_named(GroupRule rule, const ColumnViews& views) {
  constexpr std::size_t most_named = 4;
  if (rule.clauses.size() != 1) return rule;
  Clause& clause = rule.clauses[0];
  for (Predicate& predicate : clause) {
    if (!predicate.has_limit() || predicate.term != Predicate::Term::column ||
        std::ranges::count(clause, predicate.column, &Predicate::column) > 1)
      continue;
    Predicate named{.column = predicate.column, .test = Test::in};
    for (const double code : code_values(views.numbers[predicate.column])) {
      if (predicate.test == Test::at_least ? code >= predicate.limit : code <= predicate.limit)
        named.values.push_back(number_text(code));
    }
    if (!named.values.empty() && named.values.size() <= most_named) predicate = std::move(named);
  }
  return rule;
}

/// The kind of a group's rule, and the words that lead up to it.
Cause introduce_rule(const TableInfo& table, const GroupRule& rule, bool usual,
                     const ContrastTable& sampled) {
  const RowFilter& clauses = rule.clauses;
  const std::vector<ColumnNumber> tested = columns_in(clauses);
  std::string lead = rule_phrase(table, clauses);
  std::vector<ColumnNumber> others = rule.columns;
  std::erase_if(others, [&](ColumnNumber column) { return contains(tested, column); });
  if (!others.empty()) {
    lead += others.size() == 1 ? fmt::format(" ({} differs too)", table.name_of(others[0]))
                               : fmt::format(" ({} more columns differ too)", others.size());
    return {rule.columns.size() == 2 ? ReasonKind::both_columns : ReasonKind::several_columns,
            lead};
  }
  const auto any_predicate = [&](const auto& holds) {
    return std::ranges::any_of(
        clauses, [&](const Clause& clause) { return std::ranges::any_of(clause, holds); });
  };
  const auto has_two_columns = [](const Predicate& predicate) {
    return !predicate.has_one_column();
  };
  const auto has_no_limit = [](const Predicate& predicate) { return !predicate.has_limit(); };

  if (usual && tested.size() > 1 &&
      (any_predicate(has_two_columns) || breaks_a_relation(clauses, sampled))) {
    if (clauses.size() == 1 && clauses[0].size() == 2 && tested.size() == 2 &&
        !any_predicate(has_two_columns) && !any_predicate(has_no_limit)) {
      // As the plot reads: the vertical column for the horizontal one.
      const auto [across, up] = std::ranges::minmax(clauses[0], {}, &Predicate::column);
      lead = phrase(table, up) + " for its " + table.name_of(across.column);
    }
    return {ReasonKind::combination, fmt::format("{} ({})", lead, only_together)};
  }
  if (any_predicate(has_two_columns)) {
    const auto leaves_a_trend = [&](const Predicate& predicate) {
      return predicate.has_slope() &&
             Covariance(sampled, {predicate.column, predicate.other}, sampled.ordinary())
                 .is_trend();
    };
    return {ReasonKind::combination,
            any_predicate(leaves_a_trend) ? lead + " (off the usual trend)" : lead};
  }
  if (rule.columns.size() == 1) {
    const std::string& name = table.name_of(tested[0]);
    return {ReasonKind::one_column, any_predicate(has_no_limit)
                                        ? lead + " (one column alone)"
                                        : lead.insert(name.size(), " alone")};
  }
  const bool singles =
      std::ranges::all_of(clauses, [](const Clause& clause) { return clause.size() == 1; });
  if (tested.size() > 2) return {ReasonKind::several_columns, lead};
  return singles ? Cause{ReasonKind::one_column, lead + " (either column alone)"}
                 : Cause{ReasonKind::both_columns, lead + " (both columns)"};
}

/// A few rows with unrelated faults have a plot too, in which each column shows one of them.
bool share_nothing(const JudgedGroup& group, std::span<const ColumnNumber> plotted,
                   const ColumnViews& views, RowDescriber& describer) {
  constexpr std::size_t few = 8;
  const auto shows_a_minority = [&](const ColumnNumber& column) {
    const auto are_usual = [&](const Indices& members) {
      return mostly_usual({&column, 1}, views, members, describer);
    };
    return are_usual(group.members) &&
           !std::ranges::all_of(group.members, [&](std::int32_t row) { return are_usual({row}); });
  };
  return group.members.size() <= few && group.block.empty() && group.rule.columns.empty() &&
         std::ranges::all_of(plotted, shows_a_minority);
}

Cause clear_without_rule(const TableInfo& table, const JudgedGroup& group, const ColumnViews& views,
                         RowDescriber& describer) {
  std::vector<ColumnNumber> columns = group.block;
  if (columns.empty() && group.plot) columns = {group.plot->first, group.plot->second};
  if (columns.empty() || share_nothing(group, columns, views, describer)) {
    return {ReasonKind::no_simple_rule,
            "each row is odd in its own way, and no simple rule holds",
            {},
            group.rule.columns,
            group.rule.changes};
  }
  const std::string names = column_list(table, columns);
  Cause cause{ReasonKind::combination,
              fmt::format("in {}, {}; no simple rule holds", names, only_together)};
  if (!mostly_usual(columns, views, group.members, describer))
    cause = {ReasonKind::no_simple_rule,
             fmt::format("they stand out in {}, but no simple rule holds", names)};
  for (const ColumnNumber column : columns) {
    const auto found = std::ranges::find(group.rule.columns, column);
    cause.columns.push_back(column);
    cause.changes.push_back(found == group.rule.columns.end()
                                ? Change::combination
                                : group.rule.changes[found - group.rule.columns.begin()]);
  }
  for (std::size_t k = 0; k < group.rule.columns.size(); ++k) {
    if (contains(columns, group.rule.columns[k])) continue;
    cause.columns.push_back(group.rule.columns[k]);
    cause.changes.push_back(group.rule.changes[k]);
  }
  return cause;
}

}  // namespace

std::string column_list(const TableInfo& table, std::span<const ColumnNumber> columns) {
  std::string text;
  for (const ColumnNumber& column : columns) {
    text += (text.empty()                 ? ""
             : &column == &columns.back() ? " and "
                                          : ", ") +
            table.name_of(column);
  }
  return text;
}

Cause word_group(const TableInfo& table, const JudgedGroup& group, const ContrastTable& sampled,
                 RowDescriber& describer) {
  if (group.clear != true) {
    if (group.kept_from_plots)
      return {ReasonKind::missing_values, "missing values keep these rows out of every plot"};
    if (!group.clear) return {ReasonKind::not_judged, "too few ordinary rows to judge"};
    return {
        ReasonKind::nothing_stands_out,
        "nothing stands out: most of these rows look no odder than ordinary rows can by chance"};
  }
  const GroupRule& rule = group.rule;
  if (rule.clauses.empty()) return clear_without_rule(table, group, sampled.views(), describer);
  Cause cause = introduce_rule(
      table, with_codes_named(rule, sampled.views()),
      mostly_usual(columns_in(rule.clauses), sampled.views(), group.members, describer), sampled);
  cause.rule = spell_rule(rule.clauses, table);
  cause.columns = rule.columns;
  cause.changes = rule.changes;
  return cause;
}

}  // namespace lpexplain
