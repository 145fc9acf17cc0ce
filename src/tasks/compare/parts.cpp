// To which part of the table a change is confined.

#include <algorithm>
#include <cmath>
#include <utility>

#include "tasks/compare/dividers.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_conditions = 3;

/// Some slots of a divider, in which a score changed and outside which it hardly did.
struct Confinement {
  const Divider* divider = nullptr;
  Indices slots;
  MeanShift inside, outside;
  double contrast = 0;  ///< Between the two steps, as a normal deviate.

  [[nodiscard]] Predicate predicate() const {
    using Test = Predicate::Test;
    if (divider->values.empty()) {
      const auto [low, high] = std::ranges::minmax(slots);
      return low > 0 ? Predicate{divider->column, Test::at_least, divider->limits[low - 1]}
                     : Predicate{divider->column, Test::at_most, divider->limits[high]};
    }
    return divider->is_one_of(slots);
  }
};

/// Among so many `tries` of a column and a divider.
Confinement best_confinement(const Divider& divider, std::span<const double> scores,
                             const Sides& sides, double tries) {
  std::vector sums(divider.count() + 1, sides.no_sums());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (!std::isnan(scores[row])) sides.add(sums[divider.slots[row]], row, scores[row]);
  }
  ScoreSums all = sides.no_sums();
  std::vector<double> moves;
  for (const ScoreSums& each : sums) {
    all.add(each);
    const MeanShift difference = difference_of(each);
    moves.push_back(std::copysign(difference.z, difference.step));
  }
  Indices order = count_to(divider.count());
  const bool is_category = !divider.values.empty();
  if (is_category)
    std::ranges::stable_sort(order, {}, [&](std::int32_t slot) { return moves[slot]; });

  Confinement best;
  const auto count = static_cast<double>(order.size());
  for (int end = 0; end < 2; ++end) {
    std::ranges::reverse(order);
    ScoreSums inside = sides.no_sums(), outside = all;
    double choices = count;
    for (std::size_t taken = 1; taken < order.size(); ++taken) {
      inside.add(sums[order[taken - 1]]);
      outside.add(sums[order[taken - 1]], -1);
      const MeanShift in = difference_of(inside), out = difference_of(outside);
      // Were the change everywhere, rows outside would vary like those inside, though few may not.
      const double out_error = std::max(out.error, in.error * std::sqrt(in.rows / out.rows));
      const double gap = std::abs(in.step - out.step);
      const double contrast = gap / std::hypot(in.error, out.error);
      const bool is_confined =
          std::abs(out.step) < most_elsewhere * std::abs(in.step) || in.step * out.step < 0;
      // Every further value must earn its place.
      if (contrast > best.contrast + (best.divider != nullptr && is_category ? 0.5 : 0) &&
          is_confined && in.z >= out.z && in.is_clear(tries * choices) &&
          MeanShift{.z = gap / std::hypot(in.error, out_error)}.is_clear(choices))
        best = {&divider, {order.begin(), order.begin() + taken}, in, out, contrast};
      if (is_category)
        choices *= (count - static_cast<double>(taken)) / static_cast<double>(taken + 1);
    }
  }
  return best;
}

/// Adds conditions to the part while each confines the change further. Leaves `scores` only in it.
void narrow_part(const Compared& compared, std::span<const Divider> dividers, double tries,
                 std::vector<double>& scores, Placing& placing) {
  for (std::size_t round = 0; round < most_conditions; ++round) {
    Confinement best;
    for (const Divider& divider : dividers) {
      Confinement found = best_confinement(divider, scores, compared.sides, tries);
      if (found.contrast > best.contrast) best = std::move(found);
    }
    if (best.divider == nullptr ||
        !MeanShift{.z = best.contrast}.is_clear(static_cast<double>(dividers.size())))
      break;
    const Predicate narrower = best.predicate();
    std::erase_if(placing.part, [&](const Predicate& earlier) {
      return earlier.column == narrower.column && earlier.test == narrower.test;
    });
    placing.part.push_back(narrower);
    if (best.outside.z >= plain_deviate && placing.elsewhere != Placing::Elsewhere::opposite) {
      placing.elsewhere = best.outside.step * best.inside.step < 0 ? Placing::Elsewhere::opposite
                                                                   : Placing::Elsewhere::less;
    }
    for (std::size_t row = 0; row < scores.size(); ++row) {
      if (!contains(best.slots, best.divider->slots[row])) scores[row] = NAN;
    }
  }
}

}  // namespace

Placing place_change(const Compared& compared, std::span<const ColumnChange> leading,
                     const ColumnChange& change, bool by_numbers) {
  Placing placing;
  if (!by_numbers && std::ranges::count(leading, Measure::share, &ColumnChange::measure) == 0 &&
      compared.rows.categories.empty())
    return placing;
  std::vector<double> scores = measured_values(compared.rows, change);
  if (!is_share(change.measure)) scores = ranks_of(scores);
  // Without a step in the whole, steps in the ranges of a number only restate a changed relation.
  by_numbers &= difference_of(compared.sides.sums_of(scores)).z >= plain_deviate;
  const std::vector<Divider> dividers = dividers_for(compared, leading, change.column, by_numbers);

  const auto columns = static_cast<double>(leading.size());
  const bool in_lone_values = std::ranges::any_of(dividers, [&](const Divider& divider) {
    return !divider.values.empty() && leading[divider.column].clear &&
           place_in_lone_values(compared, divider, scores, columns, placing);
  });
  if (!in_lone_values) {
    placing.mix = take_out_mix(compared, dividers, leading, change, scores);
    narrow_part(compared, dividers, columns * static_cast<double>(dividers.size()), scores,
                placing);
  }
  if (placing.part.empty()) return placing;

  placing.within = tested_aspect(change, compared.sides.sums_of(scores)).change;
  placing.within.clear = true;

  const Compared part = compared.within({placing.part});
  measure_change(placing.within, part.rows, part.sides, compared.table);
  return placing;
}

}  // namespace lpexplain
