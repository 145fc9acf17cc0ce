#include "report/view.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "data/predicate.hpp"
#include "data/rule_text.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t least_for_a_profile = 3;
constexpr std::size_t most_in_a_profile = 8;

/// In the order of the method's own plots, so that the two can be told to be the same.
PictureView scatter_of(ColumnNumber one, ColumnNumber other) {
  return PictureView::of(std::minmax(one, other));
}

PictureView profile_of(const Cause& cause) {
  PictureView view{Picture::Kind::profile, cause.columns};
  view.columns.resize(std::min(view.columns.size(), most_in_a_profile));
  return view;
}

bool leads_with_two_measures(const Cause& cause, const TableInfo& table) {
  return cause.columns.size() >= 2 && is_measured(cause, table, cause.columns[0]) &&
         is_measured(cause, table, cause.columns[1]);
}

bool is_derived(const Predicate& predicate) {
  return predicate.has_lists() || predicate.test == Predicate::Test::differs;
}

/// The columns that `clauses` set a limit on, the leading ones first.
std::vector<ColumnNumber> limited_columns(std::span<const Clause> clauses, const Cause& cause) {
  std::vector<ColumnNumber> columns;
  for (const Clause& clause : clauses) {
    for (const Predicate& predicate : clause) {
      const bool on_column = predicate.has_limit() && predicate.term == Predicate::Term::column;
      if (on_column && !contains(columns, predicate.column)) columns.push_back(predicate.column);
    }
  }
  std::ranges::stable_sort(
      columns, {}, [&](ColumnNumber column) { return std::ranges::find(cause.columns, column); });
  return columns;
}

/// The first clause covers most rows, so it chooses the columns.
PictureView axes_of_rule(const RowFilter& clauses, const Cause& cause) {
  for (const Predicate& predicate : clauses[0]) {
    if (is_derived(predicate)) {
      return {.kind = predicate.has_limit() ? Picture::Kind::distributions : Picture::Kind::bars,
              .columns = columns_of(predicate),
              .derived = predicate};
    }
    if (predicate.term != Predicate::Term::column)
      return scatter_of(predicate.column, predicate.other);
  }
  std::vector<ColumnNumber> limited = limited_columns({clauses.data(), 1}, cause);
  if (limited.empty()) return {Picture::Kind::bars, {clauses[0][0].column}};
  for (const ColumnNumber column : limited_columns(clauses, cause)) {
    if (!contains(limited, column)) limited.push_back(column);
  }
  return limited.size() == 1 ? PictureView{Picture::Kind::distributions, limited}
                             : scatter_of(limited[0], limited[1]);
}

PictureView view_of_rule(const RowFilter& clauses, const Cause& cause) {
  PictureView view = axes_of_rule(clauses, cause);
  for (const Predicate& predicate : clauses[0]) {
    const auto asks_it = [&](const Clause& clause) { return contains(clause, predicate); };
    if (!view.shows(predicate) && std::ranges::all_of(clauses, asks_it))
      view.given.push_back(predicate);
  }
  return view;
}

std::vector<PictureView> views_with_rule(const RowFilter& clauses, const Cause& cause,
                                         const TableInfo& table) {
  const PictureView own = view_of_rule(clauses, cause);
  const std::size_t tested = columns_in(clauses).size();
  if (cause.columns.size() <= tested) return {own};
  // One limit is just the shortest way to name rows that differ in more.
  const bool one_limit = tested == 1 && own.kind == Picture::Kind::distributions;
  if (cause.columns.size() >= least_for_a_profile)
    return one_limit ? std::vector{profile_of(cause), own} : std::vector{own, profile_of(cause)};
  if (one_limit && leads_with_two_measures(cause, table))
    return {scatter_of(cause.columns[0], cause.columns[1])};
  return {own};
}

std::vector<PictureView> views_without_rule(const Cause& cause, const TableInfo& table) {
  const std::vector<ColumnNumber>& columns = cause.columns;
  if (columns.empty()) return {};
  if (columns.size() == 1) {
    const bool measured = is_measured(cause, table, columns[0]);
    return {{measured ? Picture::Kind::distributions : Picture::Kind::bars, columns}};
  }
  if (!leads_with_two_measures(cause, table)) return {profile_of(cause)};
  const PictureView pair = scatter_of(columns[0], columns[1]);
  if (columns.size() == 2) return {pair};
  if (change_in(cause, columns[2]) == Change::combination) return {profile_of(cause)};
  return {pair, profile_of(cause)};
}

}  // namespace

std::string PictureView::name(const TableInfo& table) const {
  if (!derived) return table.name_of(columns[0]);
  return derived->has_limit() ? spell_term(*derived, table)
                              : table.name_of(columns[0]) + " and " + table.name_of(columns[1]);
}

bool PictureView::shows(const Predicate& predicate) const {
  if (derived || is_derived(predicate))
    return derived && is_derived(predicate) && same_term(*derived, predicate);
  return contains(columns, predicate.column) &&
         (predicate.term == Predicate::Term::column || contains(columns, predicate.other));
}

bool PictureView::settles(const Clause& clause) const {
  return std::ranges::all_of(clause, [&](const Predicate& predicate) {
    return shows(predicate) || contains(given, predicate);
  });
}

std::vector<PictureView> views_of(const Cause& cause, const TableInfo& table) {
  return cause.rule ? views_with_rule(cause.rule->clauses, cause, table)
                    : views_without_rule(cause, table);
}

bool is_measured(const Cause& cause, const TableInfo& table, ColumnNumber column) {
  const Change change = change_in(cause, column);
  return !table.is_category(column) && change != Change::category && change != Change::missing;
}

Change change_in(const Cause& cause, ColumnNumber column) {
  const auto lists_values = [&](const Clause& clause) {
    return std::ranges::any_of(clause, [&](const Predicate& predicate) {
      return predicate.column == column && !predicate.values.empty();
    });
  };
  if (cause.rule && std::ranges::any_of(cause.rule->clauses, lists_values)) return Change::category;
  const std::size_t rank = std::ranges::find(cause.columns, column) - cause.columns.begin();
  return rank < cause.changes.size() ? cause.changes[rank] : Change::combination;
}

}  // namespace lpexplain
