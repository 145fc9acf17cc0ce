// Whether a change is one of the mix, and to which part of the table it is confined.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

#include "base/number_text.hpp"
#include "model/change/change_text.hpp"
#include "tasks/compare/compared.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_values_apart = 64;
constexpr std::size_t number_ranges = 16;
constexpr std::size_t most_dividing_numbers = 32;
constexpr std::size_t most_conditions = 3;
/// One planned test goes this far by chance once in 370 times.
constexpr double plain_deviate = 3;
/// Outside a part, the step is at most this share of that inside.
constexpr double most_elsewhere = 0.25;
/// A mix is worth a word if it accounts for this share of a step.
constexpr double least_mix_share = 0.25;

/// A column that puts each row in one of a few slots. The last is for rare and missing values.
struct Divider {
  ColumnNumber column = 0;
  std::vector<std::uint8_t> slots;
  std::vector<std::string> values;  ///< Of a category's slots.
  std::vector<double> limits;       ///< Or where each slot of a number but the first begins.

  [[nodiscard]] std::size_t count() const {
    return limits.empty() ? values.size() : limits.size() + 1;
  }
  [[nodiscard]] Predicate is_one_of(const Indices& chosen) const {
    return {.column = column,
            .test = Predicate::Test::in,
            .values = sorted_distinct(pick_items(values, chosen))};
  }
};

Divider divide_category(const CategoryCells& cells, ColumnNumber column) {
  std::vector<std::size_t> counts(cells.values.size());
  for (const std::int32_t code : cells.codes) {
    if (code != CategoryCells::missing) ++counts[code];
  }
  Indices codes = count_to(counts.size());
  std::ranges::stable_sort(codes, std::greater(), [&](std::int32_t code) { return counts[code]; });
  codes.resize(std::min(codes.size(), most_values_apart));
  const auto rest = static_cast<std::uint8_t>(codes.size());
  std::vector<std::uint8_t> slots(counts.size(), rest);
  for (std::size_t k = 0; k < codes.size(); ++k) slots[codes[k]] = static_cast<std::uint8_t>(k);
  Divider divider{column, {}, pick_items(cells.values, codes)};
  for (const std::int32_t code : cells.codes)
    divider.slots.push_back(code == CategoryCells::missing ? rest : slots[code]);
  return divider;
}

Divider divide_number(const OrderedRows& rows, ColumnNumber column) {
  const std::span<const double> values = rows.numbers.row(column);
  std::vector<double> sorted = thinned(std::vector(values.begin(), values.end()), 2048);
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  Divider divider{column};
  for (std::size_t k = 1; k < number_ranges && !sorted.empty(); ++k) {
    const double limit = sorted[k * sorted.size() / number_ranges];
    const double spread = sorted[sorted.size() * 9 / 10] - sorted[sorted.size() / 10];
    divider.limits.push_back(round_to_digits(limit, digits_against(limit, spread, 2)));
  }
  divider.limits = sorted_distinct(std::move(divider.limits));
  for (const double value : values) {
    divider.slots.push_back(static_cast<std::uint8_t>(
        std::isnan(value) ? divider.count()
                          : count_before(divider.limits, value, std::less_equal())));
  }
  return divider;
}

/// The count and the sum of `values` in each slot, before and after.
using SlotSums = std::vector<std::array<ScoreSums::Cell, 2>>;

SlotSums sums_by_slot(const Divider& divider, std::span<const double> values, const Sides& sides) {
  SlotSums sums(divider.count() + 1);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    ScoreSums::Cell& cell = sums[divider.slots[row]][sides.side_of(row)];
    cell = {cell.count + 1, cell.sum + values[row]};
  }
  return sums;
}

/// Each score less the mean of its slot, which leaves only what changed within the slots.
std::vector<double> within_slots(const Divider& divider, std::vector<double> scores,
                                 const Sides& sides) {
  const SlotSums sums = sums_by_slot(divider, scores, sides);
  for (std::size_t row = 0; row < scores.size(); ++row) {
    const auto& [before, after] = sums[divider.slots[row]];
    scores[row] -= (before.sum + after.sum) / (before.count + after.count);
  }
  return scores;
}

/// The means of both sides, over all rows and over those whose value both sides have.
struct SharedMeans {
  std::array<ScoreSums::Cell, 2> all, shared;

  explicit SharedMeans(const SlotSums& sums) {
    for (const auto& slot : sums) {
      for (const std::size_t side : {0, 1}) {
        const auto add = [&](ScoreSums::Cell& cell) {
          cell = {cell.count + slot[side].count, cell.sum + slot[side].sum};
        };
        add(all[side]);
        if (slot[1 - side].count > 0) add(shared[side]);
      }
    }
  }

  /// Otherwise the category mostly restates the side.
  [[nodiscard]] bool are_most_rows() const {
    return 2 * (shared[0].count + shared[1].count) > all[0].count + all[1].count;
  }
  [[nodiscard]] double mean(std::size_t side) const { return all[side].sum / all[side].count; }
  /// What the values that only this side has add to its mean.
  [[nodiscard]] double pull(std::size_t side) const {
    return mean(side) - shared[side].sum / shared[side].count;
  }
};

/// Empty if values that only one side has do much of it, since nothing shows how those would have
/// changed; or if the new mix would have made little difference at the old means, as it then only
/// magnifies a change within one value.
std::optional<MixEffect> mix_effect(const Compared& compared, const Divider& divider,
                                    const ColumnChange& change) {
  const SlotSums sums =
      sums_by_slot(divider, measured_values(compared.rows, change), compared.sides);
  const SharedMeans means(sums);
  if (!means.are_most_rows()) return {};
  double at_old_mix = 0, at_old_means = 0;
  for (const auto& [before, after] : sums) {
    at_old_mix += after.count > 0 ? before.count * after.sum / after.count : before.sum;
    at_old_means += before.count > 0 ? after.count * before.sum / before.count : after.sum;
  }
  const MixEffect mix{change.column, divider.column, means.mean(0), means.mean(1),
                      at_old_mix / means.all[0].count};
  const double moved = mix.after - mix.after_at_old_mix;
  const double by_mix_alone = at_old_means / means.all[1].count - mix.before;
  if (by_mix_alone / moved < least_mix_share ||
      (means.pull(1) - means.pull(0)) / moved >= least_mix_share)
    return {};
  return mix;
}

/// Places a clear step in the values that only one side has, if it all but vanishes without them.
bool place_in_lone_values(const Compared& compared, const Divider& divider,
                          std::vector<double> scores, double tries, Placing& placing) {
  const SlotSums sums = sums_by_slot(divider, scores, compared.sides);
  const SharedMeans means(sums);
  const MeanShift whole = difference_of(compared.sides.sums_of(scores));
  if (!means.are_most_rows() || !whole.is_clear(tries)) return false;
  const std::size_t side = means.pull(1) / whole.step >= -means.pull(0) / whole.step ? 1 : 0;
  // A lone value that is like the shared ones has no part in the step.
  const double shared_mean = means.mean(side) - means.pull(side);
  const double toward = side == 1 ? whole.step : -whole.step;
  Indices lone = count_to(divider.count());
  std::erase_if(lone, [&](std::int32_t slot) {
    const ScoreSums::Cell& own = sums[slot][side];
    return sums[slot][1 - side].count > 0 || own.count == 0 ||
           (own.sum / own.count - shared_mean) / toward < 1;
  });
  if (lone.empty()) return false;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    if (contains(lone, divider.slots[row])) scores[row] = NAN;
  }
  const MeanShift rest = difference_of(compared.sides.sums_of(scores));
  if (rest.step / whole.step >= most_elsewhere) return false;
  placing.part = {divider.is_one_of(lone)};
  placing.presence = side == 1 ? Placing::Presence::only_after : Placing::Presence::only_before;
  if (rest.z >= plain_deviate)
    placing.elsewhere =
        rest.step * whole.step < 0 ? Placing::Elsewhere::opposite : Placing::Elsewhere::less;
  return true;
}

std::string mix_text(const MixEffect& mix, const ColumnChange& change, bool shows_in_whole,
                     const TableInfo& table) {
  const double step = mix.after - mix.before, within = mix.after_at_old_mix - mix.before;
  const auto text_of = [&](double value) {
    return changed_value_text(value, 0, std::max(std::abs(step), std::abs(within)),
                              is_share(change.measure));
  };
  const std::string& name = table.name_of(mix.column);
  const std::string& category = table.name_of(mix.category);
  const std::string verdict =
      !mix.changed_within
          ? fmt::format("The change in {0} is one of the mix: within each {1}, it did not change",
                        name, category)
      : !shows_in_whole ? fmt::format("The mix of {1} hides a change in {0}", name, category)
      : step * within < 0
          ? fmt::format("Within each {1}, {0} moved the other way: the mix of {1} outweighs that",
                        name, category)
      : std::abs(within) > std::abs(step)
          ? fmt::format("The mix of {1} hides part of the change in {0}", name, category)
          : fmt::format("The mix of {1} accounts for {2:.0f}% of the change in {0}", name, category,
                        100 * (1 - within / step));
  return fmt::format("{}. It went from {} to {}; at the old shares of {}, it would be {}", verdict,
                     text_of(mix.before), text_of(mix.after), category,
                     text_of(mix.after_at_old_mix));
}

/// Finds the changed category that moves `change` the most, and takes its effect out of `scores`.
std::optional<MixEffect> take_out_mix(const Compared& compared, std::span<const Divider> dividers,
                                      std::span<const ColumnChange> leading,
                                      const ColumnChange& change, std::vector<double>& scores) {
  const MeanShift whole = difference_of(compared.sides.sums_of(scores));
  const auto tries = static_cast<double>(leading.size());
  std::optional<MixEffect> best;
  std::vector<double> best_scores;
  double most = 0;
  for (const Divider& divider : dividers) {
    if (divider.values.empty() || !leading[divider.column].clear) continue;
    std::optional<MixEffect> mix = mix_effect(compared, divider, change);
    if (!mix) continue;
    std::vector<double> rest = within_slots(divider, scores, compared.sides);
    const MeanShift within = difference_of(compared.sides.sums_of(rest));
    const double moved = std::abs(mix->after - mix->after_at_old_mix);
    const double largest =
        std::max(std::abs(mix->after - mix->before), std::abs(mix->after_at_old_mix - mix->before));
    if (moved <= most || moved < least_mix_share * largest ||
        !(whole.is_clear(tries) || within.is_clear(tries * tries)) ||
        std::abs(whole.step - within.step) < whole.error)
      continue;
    // A step that merely lost its proof is not explained.
    mix->changed_within = within.z >= plain_deviate || moved < (1 - most_elsewhere) * largest;
    mix->text = mix_text(*mix, change, whole.is_clear(tries), compared.table);
    std::tie(most, best, best_scores) = std::tuple(moved, std::move(mix), std::move(rest));
  }
  if (best) scores = std::move(best_scores);
  return best;
}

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

std::vector<Divider> dividers_for(const Compared& compared, std::span<const ColumnChange> leading,
                                  ColumnNumber changed, bool by_numbers) {
  std::vector<Divider> dividers;
  for (ColumnNumber column = 0; column < leading.size(); ++column) {
    if (column == changed) continue;
    if (compared.rows.is_category(column)) {
      dividers.push_back(divide_category(compared.rows.category(column), column));
    } else if (leading[column].measure == Measure::share) {
      dividers.push_back(divide_category(cells_of(compared.rows, column), column));
    } else if (by_numbers &&
               (!leading[column].clear || leading[column].measure == Measure::correlation) &&
               dividers.size() < most_dividing_numbers) {
      // A column that moved would put other rows in its ranges after than before.
      Divider divider = divide_number(compared.rows, column);
      const std::vector<double> slots(divider.slots.begin(), divider.slots.end());
      if (difference_of(compared.sides.sums_of(slots)).z < plain_deviate)
        dividers.push_back(std::move(divider));
    }
  }
  std::erase_if(dividers, [](const Divider& divider) { return divider.count() < 2; });
  return dividers;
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
    narrow_part(compared, dividers, columns * static_cast<double>(dividers.size()), scores, placing);
  }
  if (placing.part.empty()) return placing;

  placing.within = tested_aspect(change, compared.sides.sums_of(scores)).change;
  placing.within.clear = true;

  const Compared part = compared.within({placing.part});
  measure_change(placing.within, part.rows, part.sides, compared.table);
  return placing;
}

}  // namespace lpexplain
