// Each outlier fills one unit from its best pairs down, so its share of the objective is
//
//   the least, over levels t >= 0, of  t + sum_j W_j max(X_j - t, 0).
//
// That is convex in the levels and linear in W: a saddle point, found by primal-dual steps. Any
// levels bound the optimum from above, which gives the stopping rule. Few pairs get weight, so the
// steps run on a working set that grows while the bound over all pairs says that one is missing.
//
// Weights above 1 are never used, so the limit W <= 1 is applied once, at the end.

#include "stages/select/weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/progress.hpp"

namespace lpexplain {
namespace {

/// The duality gap at which to stop, as a share of the objective.
constexpr double gap_tolerance = 5e-4;
constexpr std::size_t working_set_step = 32;
constexpr int steps_between_checks = 10;
constexpr int most_steps = 20'000;

/// The length of each pair's column.
std::vector<float> column_lengths(const Matrix<float>& by_group) {
  std::vector<float> lengths(by_group.columns());
  for (std::size_t group = 0; group < by_group.rows(); ++group) {
    for (std::size_t pair = 0; pair < lengths.size(); ++pair) {
      lengths[pair] += by_group(group, pair) * by_group(group, pair);
    }
  }
  for (float& length : lengths) length = std::sqrt(length);
  return lengths;
}

/// The nearest weights within the budget: every pair's column gets shorter by the same length.
void project_on_budget(Matrix<float>& weights, double lambda) {
  std::vector<float> lengths = column_lengths(weights);
  double cut = 0;
  for (std::size_t before = lengths.size() + 1;;) {
    double total = 0;
    std::size_t longer = 0;
    for (const float length : lengths) {
      total += length > cut ? length : 0;
      longer += length > cut ? 1 : 0;
    }
    if (longer >= before || total <= lambda) break;
    cut = (total - lambda) / static_cast<double>(longer);
    before = longer;
  }
  for (float& length : lengths) length = length > cut ? static_cast<float>(1 - cut / length) : 0;
  for (std::size_t group = 0; group < weights.rows(); ++group) {
    for (std::size_t pair = 0; pair < lengths.size(); ++pair) weights(group, pair) *= lengths[pair];
  }
}

/// The most that weights within the budget can collect of `gains`. A pair pays the length of its
/// gains for each unit of budget, and at most their sum, so the best payers are bought first.
double most_collected(const Matrix<float>& gains, double lambda) {
  const std::vector<float> lengths = column_lengths(gains);
  Indices order = count_to(lengths.size());
  std::erase_if(order, [&](std::int32_t pair) { return lengths[pair] == 0; });
  std::ranges::sort(order, std::greater(), [&](std::int32_t pair) { return lengths[pair]; });
  double collected = 0;
  for (const std::int32_t pair : order) {
    double sum = 0;
    for (std::size_t group = 0; group < gains.rows(); ++group) sum += gains(group, pair);
    collected += std::min(sum, lambda * lengths[pair]);
    lambda -= sum / lengths[pair];
    if (lambda <= 0) break;
  }
  return collected;
}

struct Programme {
  const Grouping& groups;
  std::vector<double> theta;
  double lambda;

  [[nodiscard]] Matrix<float> weighed(Matrix<float> by_group) const {
    for (std::size_t group = 0; group < groups.count; ++group) {
      for (float& cell : by_group.row(group)) cell *= static_cast<float>(theta[group]);
    }
    return by_group;
  }

  [[nodiscard]] double weighed_sum(const std::vector<float>& by_outlier) const {
    double sum = 0;
    for (std::size_t outlier = 0; outlier < by_outlier.size(); ++outlier) {
      const std::int32_t group = groups.labels[outlier];
      if (group != no_group) sum += theta[group] * by_outlier[outlier];
    }
    return sum;
  }
};

/// Where the search stands. Levels are scaled.
struct Iterate {
  Indices pairs;
  Matrix<float> weights;  ///< Groups x `pairs`.
  std::vector<float> levels;
  double objective = 0;
};

double square_distance(const Matrix<float>& a, const Matrix<float>& b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.cells().size(); ++k) {
    sum += (a.cells()[k] - b.cells()[k]) * (a.cells()[k] - b.cells()[k]);
  }
  return sum;
}

/// The lengths of the steps. Their product is limited by how strongly gains follow levels, and
/// their ratio should match how far each side has to go. Neither is known ahead, so both are
/// measured.
class Pace {
 public:
  explicit Pace(const Programme& programme) : programme_(programme) {
    const std::vector<std::size_t> sizes = programme.groups.sizes();
    for (std::size_t group = 0; group < sizes.size(); ++group) {
      masses_.push_back(programme.theta[group] * static_cast<double>(sizes[group]));
    }
    weight_step_ = first_reach / std::ranges::max(masses_);
  }

  [[nodiscard]] float weight_step() const { return static_cast<float>(weight_step_); }

  [[nodiscard]] std::vector<float> level_steps() const {
    std::vector<float> steps;
    steps.reserve(masses_.size());
    for (const double mass : masses_) {
      steps.push_back(static_cast<float>(std::min(1 / (coupling_ * weight_step_ * mass), 1e3)));
    }
    return steps;
  }

  /// The square of the distance between two sets of levels, as the gains feel it.
  [[nodiscard]] double level_change(const std::vector<float>& a,
                                    const std::vector<float>& b) const {
    double sum = 0;
    for (std::size_t outlier = 0; outlier < a.size(); ++outlier) {
      const std::int32_t group = programme_.groups.labels[outlier];
      const double change = a[outlier] - b[outlier];
      if (group != no_group) sum += programme_.theta[group] * masses_[group] * change * change;
    }
    return sum;
  }

  void note_coupling(double gain_change, double level_change) {
    if (level_change > 0) coupling_ = std::max({gain_change / level_change, 0.8 * coupling_, 1.0});
  }

  void balance(double weight_change, double level_change) {
    if (level_change == 0) return;
    const double matched = weight_bias * std::sqrt(weight_change / (coupling_ * level_change));
    // Ever smaller corrections, so that the steps settle.
    const double trust = 0.5 / std::sqrt(++corrections_);
    weight_step_ *= std::pow(std::clamp(matched / weight_step_, 0.05, 20.0), trust);
  }

 private:
  // The fewest steps on real tables, for budgets from 1 to slack.
  static constexpr double first_reach = 30;
  static constexpr double weight_bias = 1.5;

  const Programme& programme_;
  std::vector<double> masses_;
  double weight_step_ = 0;
  double coupling_ = 2;
  int corrections_ = 0;
};

/// The programme on some pairs only.
class WorkingSet {
 public:
  WorkingSet(const Engine& engine, const Scores& scores, const Programme& programme,
             const Indices& pairs)
      : engine_(engine.for_steps_over(scores.outliers() * pairs.size())),
        programme_(programme),
        scores_(engine.hand_over(scores.scaled_part({}, pairs), engine_)),
        ranked_scores_(engine_.matrix(pairs.size(), scores.outliers())),
        weights_(engine_.matrix(programme.groups.count, pairs.size())),
        gains_(engine_.matrix(programme.groups.count, pairs.size())),
        levels_(engine_.matrix(1, scores.outliers())),
        other_levels_(engine_.matrix(1, scores.outliers())),
        ranked_pairs_(engine_.matrix<std::int32_t>(pairs.size(), scores.outliers())),
        groups_(engine_.upload(programme.groups.labels)) {
    engine_.backend.rank_rows({scores_, ranked_pairs_, ranked_scores_});
  }

  /// Steps until the gap on these pairs is within `tolerance`. Returns how many it took.
  int improve(Iterate& iterate, Pace& pace, double tolerance, int allowance) {
    engine_.upload(view_of(iterate.levels), levels_);
    std::vector<float> levels = iterate.levels;
    Matrix<float> weights = iterate.weights, gains = gains_at(levels_), earlier = gains;
    double bound = HUGE_VAL;
    for (int steps = steps_between_checks;; steps += steps_between_checks) {
      check_stop(engine_.context);
      const Matrix<float> weights_before = weights;
      const auto level_steps = engine_.upload(pace.level_steps());
      for (int step = 0; step < steps_between_checks; ++step) {
        // The weights step along where the gains are heading, and the levels answer.
        for (std::size_t k = 0; k < weights.cells().size(); ++k) {
          const float slope = 2 * gains.cells()[k] - earlier.cells()[k];
          weights.cells()[k] = std::max(weights.cells()[k] + pace.weight_step() * slope, 0.0F);
        }
        project_on_budget(weights, programme_.lambda);
        engine_.upload(view_of(weights), weights_);
        move_levels(level_steps.data);
        std::swap(levels_, other_levels_);
        earlier = std::exchange(gains, gains_at(levels_));
      }

      const auto levels_before = std::exchange(levels, engine_.download_list(levels_.view()));
      pace.note_coupling(square_distance(gains, earlier),
                         pace.level_change(levels, engine_.download_list(other_levels_.view())));
      pace.balance(square_distance(weights, weights_before),
                   pace.level_change(levels, levels_before));

      if (const double objective = objective_of(weights); objective >= iterate.objective) {
        iterate.objective = objective;
        iterate.weights = weights;
      }
      const double here = programme_.weighed_sum(levels) + most_collected(gains, programme_.lambda);
      if (here < bound) {
        bound = here;
        iterate.levels = levels;
      }
      if (bound - iterate.objective <= tolerance * bound || steps >= allowance) return steps;
    }
  }

 private:
  /// From `levels_` to `other_levels_`.
  void move_levels(const float* steps) const {
    engine_.backend.fill_levels({ranked_pairs_, ranked_scores_, weights_, groups_.data, steps,
                                 levels_.data, other_levels_.data});
  }

  [[nodiscard]] Matrix<float> gains_at(View<const float> levels) const {
    engine_.backend.sum_groups(
        {scores_, groups_.data, levels.data, GroupSums::Term::excess, gains_});
    return programme_.weighed(engine_.download(gains_));
  }

  /// Of `weights`, which the back end holds too. A very long step takes the levels to their best.
  [[nodiscard]] double objective_of(const Matrix<float>& weights) const {
    move_levels(engine_.upload(std::vector<float>(weights.rows(), 1e6F)).data);
    const Matrix<float> gains = gains_at(other_levels_);
    return programme_.weighed_sum(engine_.download_list(other_levels_.view())) +
           std::inner_product(gains.cells().begin(), gains.cells().end(), weights.cells().begin(),
                              0.0);
  }

  Engine engine_;
  const Programme& programme_;
  DeviceMatrix<float> scores_, ranked_scores_, weights_, gains_, levels_, other_levels_;
  DeviceMatrix<std::int32_t> ranked_pairs_, groups_;
};

/// Every group on its own pair, as far as the budget goes.
Iterate first_iterate(const Scores& scores, const Programme& programme) {
  const Grouping& groups = programme.groups;
  const Indices own = scores.own_pairs(groups);
  Iterate iterate{sorted_distinct(own), {}, std::vector<float>(scores.outliers())};
  iterate.weights = Matrix<float>(groups.count, iterate.pairs.size());
  for (std::size_t group = 0; group < groups.count; ++group) {
    const auto column = std::ranges::find(iterate.pairs, own[group]) - iterate.pairs.begin();
    iterate.weights(group, column) = programme.theta[group] > 0 ? 1 : 0;
  }
  project_on_budget(iterate.weights, programme.lambda);
  const Matrix<float> in_own = scores.in_pairs(own);
  for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier) {
    const std::int32_t group = groups.labels[outlier];
    if (group != no_group) iterate.levels[outlier] = scores.scaled(in_own(outlier, group));
  }
  return iterate;
}

/// Adds the pairs outside the working set that would gain the most.
void widen(Iterate& iterate, const Matrix<float>& gains) {
  std::vector<float> lengths = column_lengths(gains);
  for (const std::int32_t pair : iterate.pairs) lengths[pair] = 0;
  Indices outside = count_to(lengths.size());
  std::erase_if(outside, [&](std::int32_t pair) { return lengths[pair] == 0; });
  std::ranges::stable_sort(outside, std::greater(),
                           [&](std::int32_t pair) { return lengths[pair]; });
  const std::size_t before = iterate.pairs.size();
  const std::size_t room = round_up(before + before / 2 + 1, working_set_step) - before;
  outside.resize(std::min(outside.size(), room));
  iterate.pairs.insert(iterate.pairs.end(), outside.begin(), outside.end());

  Matrix<float> weights(gains.rows(), iterate.pairs.size());
  for (std::size_t group = 0; group < weights.rows(); ++group) {
    std::ranges::copy(iterate.weights.row(group), weights.row(group).begin());
  }
  iterate.weights = std::move(weights);
}

}  // namespace

PairWeights weigh_pairs(const Engine& engine, const Scores& scores, const Grouping& groups,
                        double lambda, const std::vector<double>& theta) {
  PairWeights result{Matrix<float>(groups.count, scores.pairs())};
  const double heaviest = std::ranges::max(theta);
  if (heaviest == 0) return result;
  Programme programme{groups, theta, lambda};
  for (double& weight : programme.theta) weight /= heaviest;

  Iterate iterate = first_iterate(scores, programme);
  Pace pace(programme);
  for (int steps = 0;;) {
    std::vector<float> unscaled = iterate.levels;
    for (float& level : unscaled) level = scores.unscaled(level);
    const Matrix<float> gains = programme.weighed(scores.gains(groups, std::move(unscaled)));
    const double bound = programme.weighed_sum(iterate.levels) + most_collected(gains, lambda);
    if (bound - iterate.objective <= gap_tolerance * bound || steps >= most_steps) break;
    widen(iterate, gains);
    // A little tighter than the whole, to leave room for the pairs outside.
    steps += WorkingSet(engine, scores, programme, iterate.pairs)
                 .improve(iterate, pace, 0.8 * gap_tolerance, most_steps - steps);
  }

  for (std::size_t group = 0; group < groups.count; ++group) {
    for (std::size_t k = 0; k < iterate.pairs.size(); ++k) {
      result.by_group(group, iterate.pairs[k]) = std::min(iterate.weights(group, k), 1.0F);
    }
  }
  result.objective = iterate.objective * heaviest;
  return result;
}

}  // namespace lpexplain
