#include "judge/judge.hpp"

#include <algorithm>
#include <cmath>

namespace lpexplain {
namespace {

constexpr std::size_t most_controls = 255;
/// The fewest that can put a row in the top `alone_level`.
constexpr std::size_t fewest_controls = 19;
constexpr double alone_level = 0.05;
constexpr double tail_share = 0.03;
/// For a crowd in any one of the pairs.
constexpr double crowd_level = 0.01;

double share_reaching(const std::vector<float>& ascending, float score) {
  const auto reaching = ascending.end() - std::ranges::lower_bound(ascending, score);
  return static_cast<double>(1 + reaching) / static_cast<double>(1 + ascending.size());
}

double log_choices(std::size_t items, std::size_t chosen) {
  double sum = 0;
  for (std::size_t k = 0; k < std::min(chosen, items - chosen); ++k) {
    sum += std::log(static_cast<double>(items - k) / static_cast<double>(k + 1));
  }
  return sum;
}

/// Whether more outliers lie in a pair's tail than would, were they ordinary rows.
bool is_crowded(const Controls::Tail& tail, const Matrix<float>& in_pairs, std::size_t column,
                const Indices& witnesses, std::size_t pairs_searched) {
  std::size_t present = 0, crowd = 0;
  for (const std::int32_t outlier : witnesses) {
    present += in_pairs(outlier, column) != unscored ? 1 : 0;
    crowd += in_pairs(outlier, column) > tail.start ? 1 : 0;
  }
  const double chance =
      hypergeometric_tail(present + tail.controls, present, crowd + tail.inside, crowd);
  return chance * static_cast<double>(pairs_searched) <= crowd_level;
}

}  // namespace

std::size_t control_count(std::size_t ordinary_rows) {
  if (ordinary_rows < 2 * fewest_controls) return 0;
  return std::clamp(ordinary_rows / 4, fewest_controls, most_controls);
}

Controls::Controls(Matrix<float> scores) : scores_(std::move(scores)) {
  for (std::size_t control = 0; control < scores_.rows(); ++control) {
    const float best = std::ranges::max(scores_.row(control));
    if (best != unscored) bests_.push_back(best);
  }
  std::ranges::sort(bests_);
}

std::vector<float> Controls::scored_in(std::int32_t pair) const {
  std::vector<float> scored;
  for (std::size_t control = 0; control < scores_.rows(); ++control) {
    if (scores_(control, pair) != unscored) scored.push_back(scores_(control, pair));
  }
  std::ranges::sort(scored);
  return scored;
}

double Controls::rarity(std::int32_t pair, float score) const {
  return share_reaching(scored_in(pair), score);
}

double Controls::rarity_after_search(float score) const { return share_reaching(bests_, score); }

bool Controls::stands_alone(float score) const { return rarity_after_search(score) <= alone_level; }

Controls::Tail Controls::tail(std::int32_t pair) const {
  const std::vector<float> scored = scored_in(pair);
  if (scored.empty()) return {HUGE_VALF, 0, 0};
  const auto rank = std::max<std::size_t>(
      1, static_cast<std::size_t>(tail_share * static_cast<double>(scored.size())));
  return {scored[scored.size() - rank], rank - 1, scored.size()};
}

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
                                                   const Indices& shown, const Indices& witnesses) {
  std::vector<std::optional<Verdict>> verdicts(shown.size());
  Indices pairs = sorted_distinct(shown);
  std::erase(pairs, -1);
  if (pairs.empty()) return verdicts;
  const Matrix<float> in_pairs = scores.in_pairs(pairs);
  for (std::size_t column = 0; column < pairs.size(); ++column) {
    const std::vector<float> ordinary = controls.scored_in(pairs[column]);
    const Controls::Tail tail = controls.tail(pairs[column]);
    const bool crowded = is_crowded(tail, in_pairs, column, witnesses, scores.pairs());
    for (std::size_t outlier = 0; outlier < shown.size(); ++outlier) {
      if (shown[outlier] != pairs[column]) continue;
      const float score = in_pairs(outlier, column);
      verdicts[outlier] = {share_reaching(ordinary, score),
                           controls.stands_alone(score) || (crowded && score > tail.start)};
    }
  }
  return verdicts;
}

}  // namespace lpexplain
