#include "stages/refine/settle.hpp"

#include <algorithm>

#include "base/progress.hpp"

namespace lpexplain {
namespace {

/// What a group must add to the share of the squared best scores that the groups show.
constexpr double group_price = 0.04;
/// An outlier is lost if the groups' pairs give it under this share of its best score. A new group
/// must give some such outliers nearly all of theirs.
constexpr float lost_share = 0.7F;
constexpr float rescued_share = 0.95F;
constexpr float fewest_rescued = 3;
/// How much better, unscaled, a group's pair must show its members than the next group's does.
constexpr double least_lead = 0.05;
/// Each round raises the total score, so only rounding could keep them going.
constexpr int most_settling_rounds = 100;

/// Every outlier under the one of some pairs that shows it best.
struct Placement {
  Indices pairs;  ///< Ascending.
  Indices labels;
  std::vector<float> shown, runner_up;  ///< Each outlier's two best scores, unscaled.

  Placement() = default;

  Placement(const Scores& scores, Indices chosen)
      : pairs(sorted_distinct(std::move(chosen))),
        labels(scores.outliers(), no_group),
        shown(scores.outliers(), unscored),
        runner_up(scores.outliers(), unscored) {
    const Matrix<float> in_pairs = scores.in_pairs(pairs);
    for (std::size_t outlier = 0; outlier < labels.size(); ++outlier) {
      float first = unscored, second = unscored;
      std::int32_t label = no_group;
      for (std::size_t k = 0; k < pairs.size(); ++k) {
        const float score = in_pairs(outlier, k);
        label = score > first ? static_cast<std::int32_t>(k) : label;
        second = std::max(second, std::min(first, score));
        first = std::max(first, score);
      }
      labels[outlier] = label;
      shown[outlier] = first;
      runner_up[outlier] = second;
    }
  }

  [[nodiscard]] Grouping groups() const { return Grouping::compact(labels); }
};

/// Gives each group its best pair and each outlier its best group, until nothing moves.
Placement settle(const Scores& scores, Grouping groups) {
  Placement placement;
  for (int round = 0; round < most_settling_rounds; ++round) {
    Indices better = sorted_distinct(scores.own_pairs(groups));
    if (better == placement.pairs) break;
    placement = Placement(scores, std::move(better));
    groups = placement.groups();
  }
  return placement;
}

/// Squares let the rows that are plainly odd decide between two placements, and not the rows that
/// no pair shows, whose scores are mostly noise.
double sum_of_squares(const Scores& scores, const std::vector<float>& unscaled) {
  double sum = 0;
  for (const float score : unscaled) sum += scores.scaled(score) * scores.scaled(score);
  return sum;
}

Placement with_pair(const Scores& scores, const Placement& placement, std::int32_t pair) {
  Indices pairs = placement.pairs;
  pairs.push_back(pair);
  return {scores, std::move(pairs)};
}

/// The pair that shows the most lost outliers nearly at their best, and how many.
std::pair<std::int32_t, float> best_rescue(const Scores& scores, const Placement& placement,
                                           bool undrawn_only) {
  Grouping lost{Indices(scores.outliers(), no_group), 1};
  std::vector<float> levels(scores.outliers());
  for (std::size_t outlier = 0; outlier < levels.size(); ++outlier) {
    const float best = scores.scaled(scores.best()[outlier]);
    const bool undrawn = placement.shown[outlier] == unscored && scores.best()[outlier] != unscored;
    if (undrawn || (!undrawn_only && scores.scaled(placement.shown[outlier]) < lost_share * best)) {
      lost.labels[outlier] = 0;
      levels[outlier] = scores.unscaled(rescued_share * best);
    }
  }
  if (lost.sizes()[0] == 0) return {0, 0};
  const Matrix<float> rescued = scores.counts(lost, levels);
  const std::int32_t pair = position_of_max(rescued.cells());
  return {pair, rescued(0, pair)};
}

/// A small group is worth little in the sum, yet must not be lost.
Placement rescue(const Scores& scores, Placement placement, std::size_t most, bool undrawn_only) {
  while (placement.pairs.size() < most) {
    const auto [pair, rescued] = best_rescue(scores, placement, undrawn_only);
    if (rescued < (undrawn_only ? 1 : fewest_rescued)) break;
    placement = with_pair(scores, placement, pair);
  }
  return placement;
}

/// Dissolves, weakest first, each group whose members another group's pair shows nearly as well.
Placement dissolve(const Scores& scores, Placement placement) {
  while (placement.pairs.size() > 1) {
    std::vector<double> leads(placement.pairs.size()), sizes(leads.size());
    for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier) {
      const std::int32_t label = placement.labels[outlier];
      if (label == no_group) continue;
      leads[label] += placement.shown[outlier] - placement.runner_up[outlier];
      sizes[label] += 1;
    }
    for (std::size_t k = 0; k < leads.size(); ++k) leads[k] /= std::max(sizes[k], 1.0);
    const auto weakest = std::ranges::min_element(leads);
    if (*weakest >= least_lead) break;
    Indices others = placement.pairs;
    others.erase(others.begin() + (weakest - leads.begin()));
    placement = settle(scores, Placement(scores, std::move(others)).groups());
  }
  return placement;
}

/// The placement with the one pair exchanged that gains the most, if the members may change groups
/// too. Settling cannot see such a gain, as it holds the members while it picks the pair.
Placement best_exchange(const Scores& scores, const Placement& placement) {
  const Grouping groups{placement.labels, placement.pairs.size()};
  const Matrix<float> instead = scores.gains(groups, placement.runner_up);
  const Matrix<float> beside = scores.gains(groups, placement.shown);
  Indices pairs = placement.pairs;
  float most = 0;
  for (std::size_t pair = 0; pair < scores.pairs(); ++pair) {
    float for_all = 0;
    for (std::size_t group = 0; group < groups.count; ++group) for_all += beside(group, pair);
    for (std::size_t group = 0; group < groups.count; ++group) {
      const float gain = for_all - beside(group, pair) + instead(group, pair) -
                         instead(group, placement.pairs[group]);
      if (gain <= most) continue;
      most = gain;
      pairs = placement.pairs;
      pairs[group] = static_cast<std::int32_t>(pair);
    }
  }
  return most > 0 ? settle(scores, Placement(scores, std::move(pairs)).groups()) : placement;
}

/// Settles every candidate, and improves the one that is worth the most.
Placement best_settled(const Engine& engine, const Scores& scores,
                       const std::vector<Grouping>& candidates, bool free_count) {
  const double ceiling = std::max(sum_of_squares(scores, scores.best()), 1e-30);
  const auto worth = [&](const Placement& placement) {
    const double price = free_count ? group_price * static_cast<double>(placement.pairs.size()) : 0;
    return sum_of_squares(scores, placement.shown) / ceiling - price;
  };
  const auto tidied = [&](Placement placement) {
    return free_count ? dissolve(scores, std::move(placement)) : placement;
  };

  std::vector<Placement> settled(candidates.size());
  engine.for_each_job(settled.size(),
                      [&](std::size_t k) { settled[k] = settle(scores, candidates[k]); });
  check_stop(engine.context);
  std::ranges::stable_sort(settled, {}, &Placement::pairs);
  const auto same = [](const Placement& a, const Placement& b) { return a.pairs == b.pairs; };
  settled.erase(std::unique(settled.begin(), settled.end(), same), settled.end());
  engine.for_each_job(settled.size(),
                      [&](std::size_t k) { settled[k] = tidied(std::move(settled[k])); });

  for (Placement best = std::ranges::max(settled, {}, worth);;) {
    check_stop(engine.context);
    Placement exchanged = tidied(best_exchange(scores, best));
    if (worth(exchanged) <= worth(best)) return best;
    best = std::move(exchanged);
  }
}

/// Settling can merge groups. Adds the pairs that gain the most until there are `count` again.
Placement fill_up(const Scores& scores, Placement placement, std::size_t count) {
  const Grouping everyone{Indices(scores.outliers(), 0), 1};
  while (placement.groups().count < count) {
    const Matrix<float> gains = scores.gains(everyone, placement.shown);
    const std::int32_t pair = position_of_max(gains.cells());
    if (gains(0, pair) <= 0) break;
    placement = with_pair(scores, placement, pair);
  }
  return placement;
}

}  // namespace

Grouping settle_groups(const Engine& engine, const GroupOptions& options, const Scores& scores,
                       std::vector<Grouping> candidates) {
  candidates.insert(candidates.begin(), {Indices(scores.outliers(), 0), 1});
  Placement placement = best_settled(engine, scores, candidates, !options.count);
  check_stop(engine.context);
  if (options.count) {
    placement = fill_up(scores, std::move(placement), *options.count);
  } else {
    placement = rescue(scores, std::move(placement), options.most, false);
    placement = dissolve(scores, settle(scores, placement.groups()));
    // Even one outlier gets a group, if its missing values keep it out of every other's plot.
    placement = rescue(scores, std::move(placement), options.most, true);
  }
  return placement.groups();
}

std::vector<Grouping> greedy_candidates(const Scores& scores, std::size_t most) {
  std::vector<Grouping> candidates;
  Placement placement(scores, scores.own_pairs({Indices(scores.outliers(), 0), 1}));
  for (std::size_t count = 2; count <= most; ++count) {
    placement = fill_up(scores, std::move(placement), count);
    candidates.push_back(placement.groups());
  }
  return candidates;
}

Grouping place_ungrouped(const Scores& scores, Grouping groups) {
  const Matrix<float> in_own = scores.in_pairs(scores.own_pairs(groups));
  for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier) {
    const std::int32_t best = position_of_max(in_own.row(outlier));
    if (groups.labels[outlier] == no_group && in_own(outlier, best) != unscored) {
      groups.labels[outlier] = best;
    }
  }
  return groups;
}

}  // namespace lpexplain
