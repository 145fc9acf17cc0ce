#include "tasks/explain/verdicts.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "stages/rules/kinship.hpp"

namespace lpexplain {

namespace {

/// Rows that a detector chose stand out by construction, in plots and in rules alike. So they count
/// only if far more of them are so odd than chance would give (as in Benjamini and Hochberg).
void allow_for_detector(const Indices& members, std::span<JudgedRow> rows,
                        std::vector<bool>& clear) {
  constexpr double false_share = 0.05, alone_beyond_chance = 0.01;
  Indices chosen = members;
  std::erase_if(chosen, [&](std::int32_t member) { return !rows[member].by_chance; });
  const auto by_chance = [&](std::int32_t member) { return rows[member].by_chance.value_or(0); };
  std::ranges::stable_sort(chosen, {}, by_chance);
  while (!chosen.empty() &&
         by_chance(chosen.back()) > false_share * static_cast<double>(chosen.size())) {
    clear[chosen.back()] = false;
    rows[chosen.back()].clear_in_plot = false;
    chosen.pop_back();
  }
  for (const std::int32_t member : chosen) {
    if (by_chance(member) <= alone_beyond_chance) clear[member] = true;
  }
}

}  // namespace

std::vector<bool> add_verdicts(JudgedOutliers& judged, const JudgedPlots* plots) {
  std::vector<bool> clear(judged.rows.size());
  for (std::size_t k = 0; k < clear.size(); ++k) {
    const bool in_plot =
        plots != nullptr && plots->verdicts.of_outliers[k] && plots->verdicts.of_outliers[k]->clear;
    judged.rows[k].clear_in_plot = in_plot;
    clear[k] = in_plot || !judged.rows[k].block.empty();
  }
  for (JudgedGroup& group : judged.groups) {
    for (const std::int32_t member : group.rule.matching) {
      if (group.rule.support == Support::beyond_chance) clear[member] = true;
      if (group.rule.support == Support::by_chance) {
        clear[member] = false;
        judged.rows[member].clear_in_plot = false;
      }
    }
    for (const std::int32_t member : group.members)
      clear[member] = clear[member] || judged.rows[member].in_clear_episode;
    allow_for_detector(group.members, judged.rows, clear);
    group.clear = 2 * std::ranges::count_if(group.members,
                                            [&](std::int32_t member) { return clear[member]; }) >=
                  std::ssize(group.members);
  }
  return clear;
}

bool join_alike(Grouping& groups, std::span<const JudgedGroup> judged, const Contrast* contrast) {
  std::optional<Kinship> kin;
  if (contrast != nullptr) kin.emplace(judged, contrast->table, contrast->symptoms);
  std::vector<std::optional<std::size_t>> overlaps(groups.count);
  for (std::size_t k = 0; kin && k < groups.count; ++k) overlaps[k] = kin->overlap_of(k);
  const auto is_more_of = [&](std::size_t one, std::size_t other) {
    if (judged[one].clear == false || judged[other].clear == false)
      return judged[one].clear == judged[other].clear;
    return kin &&
           (kin->is_variant(one, other) || kin->obeys_law_of(one, other) || overlaps[one] == other);
  };
  Indices joined = count_to(groups.count);
  for (std::size_t one = 0; one < groups.count; ++one) {
    for (std::size_t other = 0; other < groups.count; ++other) {
      if (joined[one] == joined[other] || !is_more_of(one, other)) continue;
      const auto [kept, gone] = std::minmax({joined[one], joined[other]});
      std::ranges::replace(joined, gone, kept);
    }
  }
  if (joined == count_to(groups.count)) return false;
  for (std::int32_t& label : groups.labels) label = label == no_group ? label : joined[label];
  groups = Grouping::compact(std::move(groups.labels));
  return true;
}

Indices listing_order(const std::vector<JudgedGroup>& groups) {
  Indices order = count_to(groups.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::int32_t group) {
    return std::pair(groups[group].clear == true, groups[group].members.size());
  });
  return order;
}

}  // namespace lpexplain
