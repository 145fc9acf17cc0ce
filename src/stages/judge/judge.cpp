#include "stages/judge/judge.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace lpexplain {
namespace {

constexpr std::size_t most_controls = 255;
/// The fewest that can put a row in the top `alone_level`.
constexpr std::size_t fewest_controls = 19;
/// The shares of ordinary rows that may pass as clear: alone, and by lying in any of the crowds.
constexpr double alone_level = 0.05;
constexpr double member_level = 0.04;
/// The top shares of a pair's controls in which a row's place counts, and in which a crowd is
/// counted.
constexpr double gathering_share = 0.1;
constexpr double tail_share = 0.03;
/// The chance of a crowd in any one of the pairs, were the outliers ordinary.
constexpr double crowd_level = 0.01;

std::vector<float> ascending_scored(std::span<const float> scores) {
  std::vector<float> scored(scores.begin(), scores.end());
  std::erase(scored, unscored);
  std::ranges::sort(scored);
  return scored;
}

void keep_larger(std::vector<float>& bests, std::span<const float> scores) {
  bests.resize(scores.size(), unscored);
  for (std::size_t k = 0; k < scores.size(); ++k) bests[k] = std::max(bests[k], scores[k]);
}

double share_reaching(const std::vector<float>& ascending, float score) {
  const auto reaching = ascending.end() - std::ranges::lower_bound(ascending, score);
  return static_cast<double>(1 + reaching) / static_cast<double>(1 + ascending.size());
}

/// The top `share` of some controls.
struct Tail {
  float start = HUGE_VALF;  ///< Scores above it are in the tail.
  std::size_t inside = 0;   ///< Controls in the tail, at most.

  Tail(const std::vector<float>& ascending, double share) {
    if (ascending.empty()) return;
    const auto rank = static_cast<std::size_t>(share * static_cast<double>(ascending.size()));
    inside = std::max<std::size_t>(rank, 1) - 1;
    start = ascending[ascending.size() - 1 - inside];
  }
};

double log_choices(std::size_t items, std::size_t chosen) {
  double sum = 0;
  for (std::size_t k = 0; k < std::min(chosen, items - chosen); ++k) {
    sum += std::log(static_cast<double>(items - k) / static_cast<double>(k + 1));
  }
  return sum;
}

/// The case against each row in one plot: its score and, if that is high, the bonus for lying where
/// other high-scoring outliers gather. Outliers and controls are treated alike, so the controls
/// calibrate it.
struct Evidence {
  std::vector<float> outliers, controls;

  void add_places(const Percentiles& percentiles, FeaturePair pair, const Indices& witnesses) {
    const float start = Tail(ascending_scored(controls), gathering_share).start;
    Indices high = witnesses;
    std::erase_if(high, [&](std::int32_t outlier) { return outliers[outlier] <= start; });
    const GroupDensity gathering(percentiles, pair, high);
    for (std::size_t k = 0; k < outliers.size(); ++k) {
      if (outliers[k] > start) outliers[k] += gathering.bonus(k, true);
    }
    for (std::size_t k = 0; k < controls.size(); ++k) {
      if (controls[k] > start) controls[k] += gathering.bonus(outliers.size() + k, false);
    }
  }

  /// That as many outliers would lie in the controls' tail, were they ordinary rows.
  [[nodiscard]] double chance_of_crowd(const Indices& witnesses) const {
    const std::vector<float> ordinary = ascending_scored(controls);
    const Tail tail(ordinary, tail_share);
    std::size_t present = 0, crowd = 0;
    for (const std::int32_t outlier : witnesses) {
      present += outliers[outlier] != unscored ? 1 : 0;
      crowd += outliers[outlier] > tail.start ? 1 : 0;
    }
    return hypergeometric_tail(present + ordinary.size(), present, crowd + tail.inside, crowd);
  }
};

/// Each outlier's score in each of the pairs that `plots` names.
std::map<std::int32_t, std::vector<float>> scores_by_pair(const Scores& scores,
                                                          const Indices& plots) {
  Indices pairs = sorted_distinct(plots);
  std::erase(pairs, -1);
  std::map<std::int32_t, std::vector<float>> columns;
  if (pairs.empty()) return columns;
  const Matrix<float> by_pair = transpose(scores.in_pairs(pairs));
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    columns[pairs[k]].assign(by_pair.row(k).begin(), by_pair.row(k).end());
  }
  return columns;
}

/// Which outliers are part of a crowd in their group's first plot.
std::vector<bool> in_crowds(const Scores& scores, const Controls& controls,
                            const Percentiles& percentiles, const JudgedPlots& plots) {
  const auto searched = static_cast<double>(pair_count(percentiles.shares.rows()));
  std::map<std::int32_t, std::vector<float>> crowds;
  std::vector<float> control_bests;
  for (auto& [pair, of_outliers] : scores_by_pair(scores, plots.leading)) {
    Evidence evidence{std::move(of_outliers),
                      {controls.in_pair(pair).begin(), controls.in_pair(pair).end()}};
    evidence.add_places(percentiles, percentiles.pairs[pair], plots.witnesses);
    if (evidence.chance_of_crowd(plots.witnesses) * searched > crowd_level) continue;
    keep_larger(control_bests, evidence.controls);
    crowds[pair] = std::move(evidence.outliers);
  }

  // An ordinary row could have joined whichever crowd suits it best.
  control_bests = ascending_scored(control_bests);
  std::vector<bool> members(plots.leading.size());
  for (std::size_t outlier = 0; outlier < members.size(); ++outlier) {
    const auto crowd = crowds.find(plots.leading[outlier]);
    members[outlier] = crowd != crowds.end() &&
                       share_reaching(control_bests, crowd->second[outlier]) <= member_level;
  }
  return members;
}

}  // namespace

std::size_t control_count(std::size_t ordinary_rows) {
  if (ordinary_rows < 2 * fewest_controls) return 0;
  return std::clamp(ordinary_rows / 4, fewest_controls, most_controls);
}

Controls::Controls(const Matrix<float>& scores) : scores_(transpose(scores)) {
  for (std::size_t pair = 0; pair < scores_.rows(); ++pair) keep_larger(bests_, scores_.row(pair));
  bests_ = ascending_scored(bests_);
}

std::vector<float> Controls::scored_in(std::int32_t pair) const {
  return ascending_scored(in_pair(pair));
}

double Controls::rarity(std::int32_t pair, float score) const {
  int scored = 1, reaching = 1;
  for (const float control : in_pair(pair)) {
    scored += control != unscored ? 1 : 0;
    reaching += control >= score ? 1 : 0;
  }
  return static_cast<double>(reaching) / scored;
}

double Controls::rarity_after_search(float score) const { return share_reaching(bests_, score); }

double hypergeometric_tail(std::size_t total, std::size_t marked, std::size_t drawn,
                           std::size_t least) {
  const std::size_t unmarked = total - marked;
  const double all_draws = log_choices(total, drawn);
  double chance = 0;
  for (std::size_t hits = least; hits <= std::min(marked, drawn); ++hits) {
    if (drawn - hits > unmarked) continue;
    chance += std::exp(log_choices(marked, hits) + log_choices(unmarked, drawn - hits) - all_draws);
  }
  return chance;
}

std::vector<std::optional<Verdict>> judge_outliers(const Scores& scores, const Controls& controls,
                                                   const Percentiles& percentiles,
                                                   const JudgedPlots& plots) {
  const std::vector<bool> crowded = in_crowds(scores, controls, percentiles, plots);
  const auto shown_scores = scores_by_pair(scores, plots.shown);
  std::vector<std::optional<Verdict>> verdicts(plots.shown.size());
  for (std::size_t outlier = 0; outlier < verdicts.size(); ++outlier) {
    const std::int32_t pair = plots.shown[outlier];
    if (pair < 0) continue;
    const float score = shown_scores.at(pair)[outlier];
    verdicts[outlier] = {controls.rarity(pair, score),
                         crowded[outlier] || controls.rarity_after_search(score) <= alone_level};
  }
  return verdicts;
}

}  // namespace lpexplain
