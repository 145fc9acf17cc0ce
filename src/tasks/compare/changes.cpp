#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "base/progress.hpp"
#include "base/threads.hpp"
#include "data/rule_text.hpp"
#include "model/change/change_text.hpp"
#include "tasks/compare/compared.hpp"

namespace lpexplain {
namespace {

/// Only so many of the clear columns are also tried against ranges of the other numbers.
constexpr std::size_t most_placed_by_numbers = 8;

ColumnChange measured(const Compared& compared, ColumnChange change, bool clear) {
  change.clear = clear;
  measure_change(change, compared.rows, compared.sides, compared.table);
  return change;
}

/// Of two clear changes of one column, the larger leads, and the other is told after it.
void add_change(ColumnChange& change, ColumnChange other) {
  if (!change.clear || other.size > change.size) std::swap(change, other);
  if (other.clear) change.text += "; and " + other.text;
}

/// Of one column. A shift drags the spread and the tails along, but not the missing values.
ColumnChange leading_change(const Compared& compared, ColumnNumber column) {
  const std::size_t columns = compared.rows.columns();
  std::vector<Aspect> aspects = aspects_of(compared.rows, compared.sides, column);
  std::optional<Aspect> missing;
  if (aspects.back().change.measure == Measure::share_missing) {
    missing = aspects.back();
    aspects.pop_back();
  }
  Aspect leading = leading_aspect(aspects, columns);
  // Codes are told as a size only if that shows a change which no single code does.
  const std::optional<Aspect> code = code_aspect(compared.rows, compared.sides, column);
  if (code && (is_clear(*code, columns) || !is_clear(leading, columns))) leading = *code;
  ColumnChange change = measured(compared, leading.change, is_clear(leading, columns));
  if (missing && is_clear(*missing, columns))
    add_change(change, measured(compared, missing->change, true));
  return change;
}

/// A column's level changes its relations as a matter of course, so those are told only where
/// neither column changed more by itself.
void add_relations(const Compared& compared, std::vector<ColumnChange>& changes) {
  for (const Aspect& relation : changed_relations(compared)) {
    ColumnChange change = relation.change;
    const auto says_more = [&](ColumnNumber column) {
      return changes[column].measure == Measure::share ||  // Codes have no order to correlate.
             (changes[column].clear && changes[column].measure != Measure::correlation &&
              changes[column].size > change.size);
    };
    if (says_more(change.column) || says_more(change.other)) continue;
    for (int turn = 0; turn < 2; ++turn) {
      if (changes[change.column].measure != Measure::correlation)
        add_change(changes[change.column], measured(compared, change, true));
      std::swap(change.column, change.other);
    }
  }
}

std::vector<std::size_t> most_changed_first(std::span<const ColumnChange> changes) {
  std::vector<std::size_t> order = count_to<std::size_t>(changes.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t column) {
    return std::pair(changes[column].clear, changes[column].size);
  });
  return order;
}

/// A shift in one part may show in the whole as a wider spread, a tail or a relation, so a number's
/// level is always tried first.
Placing place_column(const Compared& compared, std::span<const ColumnChange> changes,
                     ColumnNumber column, bool is_among_first) {
  const ColumnChange& change = changes[column];
  const bool by_numbers = change.clear && is_among_first;
  Placing placing;
  if (!compared.rows.is_category(column) && change.measure != Measure::share &&
      change.measure != Measure::share_missing)
    placing = place_change(compared, changes, {.column = column}, by_numbers);
  if (placing.part.empty() && !placing.mix && change.clear && is_share(change.measure))
    placing = place_change(compared, changes, change, by_numbers);
  return placing;
}

void add_part(const Compared& compared, const Placing& placing, std::vector<ChangedPart>& groups) {
  const RowFilter filter{placing.part};
  auto group = std::ranges::find_if(
      groups, [&](const ChangedPart& each) { return each.rule.clauses == filter; });
  if (group == groups.end()) {
    const auto rows = static_cast<double>(std::ranges::count(compared.passing(filter), 1));
    groups.push_back(
        {spell_rule(filter, compared.table), rows / static_cast<double>(compared.rows.size())});
    group = groups.end() - 1;
  }
  constexpr std::array elsewhere{"no change elsewhere", "much less elsewhere",
                                 "the other way elsewhere"};
  constexpr std::array against{"", "these rows are new, and are set against all rows before; ",
                               "these rows are gone, and are set against all rows after; "};
  group->text += fmt::format("{}{} ({}{})", group->text.empty() ? "" : "; ", placing.within.text,
                             against.at(static_cast<std::size_t>(placing.presence)),
                             elsewhere.at(static_cast<std::size_t>(placing.elsewhere)));
  group->columns.push_back(placing.within);
}

}  // namespace

Changes find_changes(const Compared& compared, const Context& context) {
  std::vector<ColumnChange> changes(compared.rows.columns());
  parallel_for(changes.size(),
               [&](std::size_t column) { changes[column] = leading_change(compared, column); });
  check_stop(context);
  add_relations(compared, changes);
  check_stop(context);

  // A change in a small part, or one that the mix hides, leaves its column unclear as a whole.
  const std::vector<std::size_t> order = most_changed_first(changes);
  std::vector<Placing> placings(order.size());
  parallel_for(order.size(), [&](std::size_t rank) {
    placings[rank] = place_column(compared, changes, order[rank], rank < most_placed_by_numbers);
  });

  Changes found;
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    const Placing& placing = placings[rank];
    ColumnChange& change = changes[order[rank]];
    if (placing.mix) found.mixes.push_back(*placing.mix);
    if (!placing.part.empty()) add_part(compared, placing, found.groups);
    change.clear |= placing.mix || !placing.part.empty();
  }
  found.columns = pick_items(changes, most_changed_first(changes));
  return found;
}

}  // namespace lpexplain
