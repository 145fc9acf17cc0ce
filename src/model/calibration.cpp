#include "model/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "jobs.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_controls = 255;
/// The fewest that can put a row in the top 5%.
constexpr std::size_t fewest_controls = 19;

double log_choices(std::size_t items, std::size_t chosen) {
  const auto log_factorial = [](std::size_t count) {
    int sign = 0;  // std::lgamma would put it in a global.
    return lgamma_r(static_cast<double>(count) + 1, &sign);
  };
  return log_factorial(items) - log_factorial(chosen) - log_factorial(items - chosen);
}

}  // namespace

std::size_t control_count(std::size_t ordinary_rows) {
  if (ordinary_rows < 2 * fewest_controls) return 0;
  return std::clamp(ordinary_rows / 4, fewest_controls, most_controls);
}

double chance_of_share(Share rows, Share ordinary) {
  const std::size_t of_kind = rows.part + ordinary.part;
  const double all_ways = log_choices(rows.whole + ordinary.whole, of_kind);
  double chance = 0;
  for (std::size_t part = rows.part; part <= std::min(rows.whole, of_kind); ++part) {
    chance += std::exp(log_choices(rows.whole, part) + log_choices(ordinary.whole, of_kind - part) -
                       all_ways);
  }
  return chance;
}

bool is_crowd(Share rows, Share ordinary, std::size_t tries) {
  return chance_of_share(rows, ordinary) * static_cast<double>(tries) <= 0.01;
}

double Calibration::rarity(float score) const {
  int scored = 1, reaching = 1;
  for (const float control : scores_) {
    scored += control != unscored ? 1 : 0;
    reaching += control >= score ? 1 : 0;
  }
  return static_cast<double>(reaching) / scored;
}

Calibration::Tail Calibration::tail(double share) const {
  std::vector<float> scored(scores_.begin(), scores_.end());
  std::erase(scored, unscored);
  const std::size_t count = scored.size();
  if (count == 0) return {HUGE_VALF, {}};
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(count));
  const std::size_t inside = std::max<std::size_t>(rank, 1) - 1;
  return {nth_of(std::move(scored), count - 1 - inside), {inside, count}};
}

void keep_larger(std::vector<float>& bests, std::span<const float> scores) {
  bests.resize(scores.size(), unscored);
  for (std::size_t k = 0; k < scores.size(); ++k) bests[k] = std::max(bests[k], scores[k]);
}

Controls::Controls(const Matrix<float>& scores) : scores_(transpose(scores)) {
  for (std::size_t pair = 0; pair < scores_.rows(); ++pair) keep_larger(bests_, scores_.row(pair));
}

float upper_fence(std::vector<float> scores) {
  constexpr float fence_widths = 1.5F;
  const std::size_t quarter = (scores.size() + 1) / 4;
  const auto lower = scores.begin() + quarter, upper = scores.end() - 1 - quarter;
  std::nth_element(scores.begin(), upper, scores.end());
  const float high = *upper;
  std::nth_element(scores.begin(), lower, upper + 1);
  return high + fence_widths * (high - *lower);
}

}  // namespace lpexplain
