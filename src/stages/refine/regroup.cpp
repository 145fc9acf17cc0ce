#include "stages/refine/regroup.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/group_density.hpp"
#include "stages/refine/settle.hpp"

namespace lpexplain {
namespace {

/// A value is far out if it lies beyond this share of the ordinary rows.
constexpr float far_percentile = 0.975F;
/// "Nearly all" of some rows.
constexpr double most_rows = 0.9;
/// Of the rows at a second end, this share must be at no earlier one.
constexpr double own_share = 0.75;
/// A group of its own needs this share of a group, and this many rows.
constexpr double least_split_share = 0.1, least_split_rows = 5;
constexpr int moving_rounds = 2;
/// An outlier moves only for this much more company: scores alone have had their say.
constexpr float least_extra_bonus = 0.15F;

/// One end of one column.
struct Extreme {
  std::size_t feature;
  bool high;
  auto operator<=>(const Extreme&) const = default;
};

using Extremes = std::vector<Extreme>;

/// Some groups, and the ends of each one's own pair that its members reach.
class GroupEnds {
 public:
  GroupEnds(const Scores& scores, const Percentiles& percentiles, const Grouping& groups)
      : percentiles_(percentiles), members_(groups.members()) {
    for (const std::int32_t own : scores.own_pairs(groups)) own_.push_back(percentiles.pairs[own]);
  }

  [[nodiscard]] const Indices& members(std::size_t group) const { return members_[group]; }

  /// How far towards `end` an outlier lies, from 0 to 1.
  [[nodiscard]] float reach(std::int32_t outlier, Extreme end) const {
    const float percentile = percentiles_.shares(end.feature, outlier);
    if (std::isnan(percentile)) return 0;
    return end.high ? percentile : 1 - percentile;
  }

  /// The ends that each hold a part of the group that the others do not. None, unless nearly all of
  /// the group is far out somewhere.
  [[nodiscard]] Extremes separate(std::size_t group) const {
    Extremes ends = all_ends(group), separate;
    if (share_far(group, ends) < most_rows) return {};
    std::ranges::stable_sort(ends, std::greater(),
                             [&](Extreme end) { return share_far(group, {end}); });
    const double least =
        std::max(least_split_share, least_split_rows / static_cast<double>(members_[group].size()));
    for (const Extreme end : ends) {
      const double before = share_far(group, separate);
      separate.push_back(end);
      const double added = share_far(group, separate) - before;
      if (added < std::max(least, own_share * share_far(group, {end}))) separate.pop_back();
    }
    return separate;
  }

  /// The one end at which the group lies, if there is one.
  [[nodiscard]] Extremes sole(std::size_t group) const {
    Extremes ends = all_ends(group);
    std::erase_if(ends, [&](Extreme end) { return share_far(group, {end}) < 0.5; });
    return ends.size() == 1 && share_far(group, ends) >= most_rows ? ends : Extremes();
  }

 private:
  [[nodiscard]] Extremes all_ends(std::size_t group) const {
    const auto [first, second] = own_[group];
    return {{first, true}, {first, false}, {second, true}, {second, false}};
  }

  /// Of a group's members, those that are far out at any of `ends`.
  [[nodiscard]] double share_far(std::size_t group, const Extremes& ends) const {
    const auto far = std::ranges::count_if(members_[group], [&](std::int32_t outlier) {
      return std::ranges::any_of(ends,
                                 [&](Extreme end) { return reach(outlier, end) > far_percentile; });
    });
    return static_cast<double>(far) / static_cast<double>(members_[group].size());
  }

  const Percentiles& percentiles_;
  std::vector<Indices> members_;
  std::vector<FeaturePair> own_;
};

Grouping split_by_end(const GroupEnds& ends, Grouping groups, std::size_t most) {
  for (std::size_t group = 0, before = groups.count; group < before; ++group) {
    const Extremes separate = ends.separate(group);
    if (separate.size() < 2 || groups.count + separate.size() - 1 > most) continue;
    for (const std::int32_t outlier : ends.members(group)) {
      const auto part = std::ranges::max_element(
                            separate, {}, [&](Extreme end) { return ends.reach(outlier, end); }) -
                        separate.begin();
      if (part > 0) groups.labels[outlier] = static_cast<std::int32_t>(groups.count + part - 1);
    }
    groups.count += separate.size() - 1;
  }
  return Grouping::compact(std::move(groups.labels));
}

Grouping join_by_end(const GroupEnds& ends, Grouping groups) {
  std::map<Extreme, std::int32_t> first_at_end;
  for (std::size_t group = 0; group < groups.count; ++group) {
    for (const Extreme end : ends.sole(group)) {
      const std::int32_t first = first_at_end.try_emplace(end, group).first->second;
      for (const std::int32_t outlier : ends.members(group)) groups.labels[outlier] = first;
    }
  }
  return Grouping::compact(std::move(groups.labels));
}

/// One or two rows that stay behind as the rest of their group moves are no group. They are placed
/// anew.
Grouping without_remnants(const Scores& scores, const Grouping& before, Indices labels) {
  constexpr std::size_t least_group = 3;
  const std::vector<std::size_t> had = before.sizes(), has = Grouping{labels, before.count}.sizes();
  if (std::ranges::max(has) < least_group) return Grouping::compact(std::move(labels));
  for (std::int32_t& label : labels) {
    if (label != no_group && has[label] < std::min(had[label], least_group)) label = no_group;
  }
  return place_ungrouped(scores, Grouping::compact(std::move(labels)));
}

Grouping move_once(const Scores& scores, const Percentiles& percentiles, const Grouping& groups) {
  const std::vector<Indices> members = groups.members();
  const Indices own = scores.own_pairs(groups);
  const Matrix<float> in_own = scores.in_pairs(own);
  std::vector<GroupDensity> densities;
  densities.reserve(groups.count);
  for (std::size_t group = 0; group < groups.count; ++group) {
    densities.emplace_back(percentiles, own[group], members[group]);
  }

  Indices labels = groups.labels;
  for (std::size_t outlier = 0; outlier < labels.size(); ++outlier) {
    const std::int32_t home = labels[outlier];
    if (home == no_group) continue;
    const auto bonus_in = [&](std::int32_t group) {
      using enum GroupDensity::Role;
      return densities[group].bonus(percentiles.place(own[group], outlier),
                                    group == home ? member : stranger);
    };
    const float home_bonus = bonus_in(home);
    float best = in_own(outlier, home) + home_bonus;
    for (std::int32_t group = 0; group < std::ssize(own); ++group) {
      const float bonus = bonus_in(group);
      if (bonus < home_bonus + least_extra_bonus || in_own(outlier, group) + bonus <= best)
        continue;
      best = in_own(outlier, group) + bonus;
      labels[outlier] = group;
    }
  }
  return without_remnants(scores, groups, std::move(labels));
}

}  // namespace

Grouping move_to_company(const Scores& scores, const Percentiles& percentiles, Grouping groups) {
  for (int round = 0; round < moving_rounds; ++round)
    groups = move_once(scores, percentiles, groups);
  return groups;
}

Grouping regroup_by_place(const Scores& scores, const Percentiles& percentiles, Grouping groups,
                          std::size_t most) {
  groups = split_by_end({scores, percentiles, groups}, groups, most);
  groups = join_by_end({scores, percentiles, groups}, groups);
  return move_to_company(scores, percentiles, std::move(groups));
}

}  // namespace lpexplain
