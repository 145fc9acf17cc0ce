#include "model/screen.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "model/calibration.hpp"
#include "model/pair_votes.hpp"
#include "model/scores.hpp"
#include "runtime/random.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t screening_trees = 6;
/// The outliers that go down those in every pair: of all, and of those that no likely pair shows.
constexpr std::size_t most_drawn = 256, most_unshown = 2048;
/// The outliers that are counted in the cells of every pair.
constexpr std::size_t most_counted = 8192;
/// Each way of counting names so many pairs.
constexpr std::size_t named_pairs = 16;
/// Of the controls, the top shares that tell when an outlier is shown, when a row is odd, and which
/// controls can bear on a verdict.
constexpr double shown_share = 0.02, odd_share = 0.25, highest_share = 0.125;
constexpr std::size_t favourites_of_a_row = 4, needs_of_a_row = 2;

std::size_t fewest_kept(std::size_t features) { return 6 * named_pairs + features / 2; }

/// At most `most` of `rows`, ascending.
Indices drawn_from(Indices rows, std::size_t most, std::uint64_t seed) {
  if (rows.size() <= most) return rows;
  RandomStream random(seed, Purpose::matched_outliers, 1);
  for (std::size_t k = 0; k < most; ++k) random.draw(std::span(rows).first(rows.size() - k));
  return sorted_distinct(Indices(rows.end() - most, rows.end()));
}

/// What a few trees in every pair say of some rows.
struct Look {
  Indices rows;  ///< Of the queries, ascending.
  BestPairs best;

  [[nodiscard]] std::span<const ScoredPair> favourites_of(std::int32_t row) const {
    return best.of(position_in(rows, row));
  }
};

class Screen {
 public:
  Screen(const Engine& engine, const ForestOptions& whole, const OrdinaryModel& model,
         const PlacedRows& queries)
      : engine_(engine),
        model_(model),
        scaled_(queries.scaled),
        outliers_(scaled_.columns() - model.controls()),
        scorer_(engine, screening_options(whole), model.training()),
        votes_(votes_for_extremes(queries.percentiles, outliers_)) {}

  std::vector<FeaturePair> choose(const Progress& progress) {
    const Indices outliers = count_to(outliers_);
    keep(votes_.best(named_pairs));
    keep_crowded(outliers);
    const std::vector<float> shown = best_in_kept();
    Indices unshown = unshown_outliers(shown);
    // Large groups drown a small one, so it is looked for again without them.
    if (!unshown.empty() && 4 * unshown.size() < 3 * outliers_) keep_crowded(unshown);
    unshown = drawn_from(std::move(unshown), most_unshown, engine_.seed);

    Indices drawn = drawn_from(outliers, most_drawn, engine_.seed);
    std::ranges::copy(unshown, std::back_inserter(drawn));
    drawn = sorted_distinct(std::move(drawn));
    const Look look = look_at(drawn, progress);
    keep_needs(look, drawn, keep_for_controls(look), shown);
    vote(look, drawn, 1);
    keep(votes_.best(2 * named_pairs));
    // The places that are left go first to the outliers that have most to gain.
    vote(look, unshown, static_cast<float>(outliers_));
    fill_by_votes();
    return {kept_.begin(), kept_.end()};
  }

 private:
  void keep(const std::vector<FeaturePair>& pairs) { kept_.insert(pairs.begin(), pairs.end()); }

  void keep_crowded(const Indices& outliers) {
    const Indices counted = drawn_from(outliers, most_counted, engine_.seed);
    keep(crowding_of_cells(model_, scaled_, counted).best(named_pairs + model_.features() / 8));
  }

  /// For each query.
  [[nodiscard]] std::vector<float> best_in_kept() const {
    const std::vector<FeaturePair> pairs(kept_.begin(), kept_.end());
    const auto scores = engine_.matrix(scaled_.columns(), pairs.size());
    scorer_.score(engine_.upload(scaled_), {scores, pairs, count_to(pairs.size())});
    return Scores(engine_, scores, 1, as_they_are).best();
  }

  /// Those that score no higher than ordinary rows may. Without controls, that is all.
  [[nodiscard]] Indices unshown_outliers(std::span<const float> shown) const {
    const float bar = Calibration(shown.subspan(outliers_)).tail(shown_share).bar;
    Indices unshown = count_to(outliers_);
    std::erase_if(unshown, [&](std::int32_t outlier) { return shown[outlier] > bar; });
    return unshown;
  }

  /// At these outliers, and the controls.
  [[nodiscard]] Look look_at(Indices rows, const Progress& progress) const {
    std::ranges::copy(count_from(outliers_, scaled_.columns()), std::back_inserter(rows));
    BestPairs best(rows.size(), favourites_of_a_row);
    score_in_tiles(scorer_, pick_cells(scaled_, count_to(model_.features()), rows), progress,
                   [&](std::span<const FeaturePair> pairs, View<const float> cells) {
                     best.consider(Scores(engine_, cells, best.ranks(), as_they_are), pairs);
                   });
    return {std::move(rows), std::move(best)};
  }

  /// Verdicts go by the controls that score highest in their best pairs, so those pairs stay.
  /// Returns the score past which a row is odd.
  float keep_for_controls(const Look& look) {
    if (model_.controls() == 0) return unscored;
    const Indices controls = count_from(outliers_, scaled_.columns());
    std::vector<float> bests;
    for (const std::int32_t control : controls)
      bests.push_back(look.favourites_of(control)[0].score);
    const float highest = Calibration(bests).tail(highest_share).bar;
    for (const std::int32_t control : controls) {
      for (const auto& [score, pair] : look.favourites_of(control)) {
        if (score > highest) kept_.insert(pair);
      }
    }
    return Calibration(bests).tail(odd_share).bar;
  }

  /// An outlier needs a pair in which it is `odd`, and clearly more so than it is `shown` to be.
  void keep_needs(const Look& look, const Indices& outliers, float odd,
                  const std::vector<float>& shown) {
    constexpr float noise = 0.05F;  // Of the scores of so few trees.
    for (const std::int32_t outlier : outliers) {
      for (const auto& [score, pair] : look.favourites_of(outlier).first(needs_of_a_row)) {
        if (score > std::max(odd, shown[outlier] + noise)) kept_.insert(pair);
      }
    }
  }

  void vote(const Look& look, const Indices& outliers, float weight_of_best) {
    for (const std::int32_t outlier : outliers) {
      float weight = weight_of_best;
      for (const auto& [score, pair] : look.favourites_of(outlier)) {
        if (score > unscored) votes_[pair] += weight;
        weight /= 2;
      }
    }
  }

  /// So that the work does not leap about from one table to the next.
  void fill_by_votes() {
    const std::size_t places = fewest_kept(model_.features());
    for (const FeaturePair pair : votes_.best(places)) {
      if (kept_.size() < places) kept_.insert(pair);
    }
  }

  const Engine& engine_;
  const OrdinaryModel& model_;
  const Matrix<float>& scaled_;
  std::size_t outliers_;
  PairScorer scorer_;
  PairTally votes_;
  std::set<FeaturePair> kept_;
};

}  // namespace

ForestOptions screening_options(const ForestOptions& whole) {
  return {screening_trees, std::min(whole.sample, ForestOptions().sample),
          ForestOptions::Measure::insertion, whole.held_out};
}

// Screening starts where it saves about what it costs, so time is level across that width.
bool is_worth_screening(std::size_t features) {
  return 4 * fewest_kept(features) < 3 * pair_count(features);
}

ScreenSize::ScreenSize(std::size_t features, std::size_t outliers, std::size_t controls)
    : fewest_rows(std::min(outliers, most_drawn) + controls),
      most_rows(std::min(outliers, most_drawn + most_unshown) + controls),
      fewest_pairs(fewest_kept(features)),
      most_pairs(std::min(pair_count(features), fewest_pairs + favourites_of_a_row * most_rows)) {}

std::vector<FeaturePair> screen_pairs(const Engine& engine, const ForestOptions& whole,
                                      const OrdinaryModel& model, const PlacedRows& queries) {
  const Progress progress(engine.context, "screen");
  std::vector<FeaturePair> kept = Screen(engine, whole, model, queries).choose(progress);
  progress.finish();
  return kept;
}

}  // namespace lpexplain
