// The steps of `compare`, on its sample.
#pragma once

#include <span>
#include <vector>

#include "data/predicate.hpp"
#include "lpexplain/compare.hpp"
#include "model/change/aspects.hpp"

namespace lpexplain {

/// The rows of both sides, in order.
struct Compared {
  const TableInfo& table;
  OrderedRows rows;
  Sides sides;

  /// 1 for each row that passes `filter`.
  [[nodiscard]] std::vector<std::uint8_t> passing(const RowFilter& filter) const;

  /// Just the rows that pass `filter`, to be measured and drawn. They are not in batches. A side
  /// that has none is kept whole, for the other to be set against.
  [[nodiscard]] Compared within(const RowFilter& filter) const;
};

/// The pairs of features whose correlation clearly changed, the most changed first.
std::vector<Aspect> changed_relations(const Compared& compared);

/// What the categories and the other columns say of one change.
struct Placing {
  enum class Elsewhere : std::uint8_t { unchanged, less, opposite };
  enum class Presence : std::uint8_t { on_both_sides, only_after, only_before };

  std::optional<MixEffect> mix;
  /// The part to which it is confined, if there is one, and the change there.
  Clause part;
  ColumnChange within;
  Elsewhere elsewhere = Elsewhere::unchanged;
  Presence presence = Presence::on_both_sides;
};

/// `change` is of a level or a share. `leading` has the leading aspect of each column, with its
/// verdict. Parts are sets of a category's values; and `by_numbers`, ranges of a column that did
/// not change.
Placing place_change(const Compared& compared, std::span<const ColumnChange> leading,
                     const ColumnChange& change, bool by_numbers);

/// Sets each side's rows a day, and whether those changed, if the sides are two periods.
void compare_volumes(const Compared& compared, Comparison& comparison);

Changes find_changes(const Compared& compared, const Context& context);

std::vector<ChangeView> make_views(const Compared& compared, const Changes& changes);

}  // namespace lpexplain
