// Whether a change comes of the shares of a category, or of values that only one side has.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "model/change/change_text.hpp"
#include "tasks/compare/dividers.hpp"

namespace lpexplain {
namespace {

/// A mix is worth a word if it accounts for this share of a step.
constexpr double least_mix_share = 0.25;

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
  MixEffect mix{change.column, divider.column, means.mean(0), means.mean(1),
                at_old_mix / means.all[0].count};
  const double moved = mix.after - mix.after_at_old_mix;
  const double by_mix_alone = at_old_means / means.all[1].count - mix.before;
  if (by_mix_alone / moved < least_mix_share ||
      (means.pull(1) - means.pull(0)) / moved >= least_mix_share)
    return {};
  return mix;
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

}  // namespace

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

}  // namespace lpexplain
