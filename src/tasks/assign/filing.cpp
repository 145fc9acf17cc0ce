#include "tasks/assign/filing.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "persist/model_file.hpp"
#include "stages/judge/judge.hpp"
#include "tasks/assign/chance.hpp"

namespace lpexplain {
namespace {

/// A plot can claim only rows that score in this top share of its ordinary rows.
constexpr double claim_share = 0.1;
/// The groups' hearts together may hold this share of the ordinary rows.
constexpr double heart_share = 0.035;
/// A row that stands alone, and scores this much higher elsewhere, is more than a plot shows.
constexpr float outshone_by = 0.15F;

/// The score that a row must beat for at most `share` of `ascending` and itself to reach it; with
/// too few for that, the highest.
float top_share_start(const std::vector<float>& ascending, double share) {
  if (ascending.empty()) return HUGE_VALF;
  const auto rank = static_cast<std::size_t>(share * static_cast<double>(ascending.size() + 1));
  return ascending[ascending.size() - std::max<std::size_t>(rank, 1)];
}

/// The best scores of the rows from `first` on, as one column.
Matrix<float> best_scores(const BestPairs& best, std::size_t first) {
  Matrix<float> scores(best.queries() - first, 1);
  for (std::size_t k = 0; k < scores.rows(); ++k) scores(k, 0) = best.of(first + k).front().score;
  return scores;
}

/// Files one batch of rows, by the bars that its controls set.
class Filer {
 public:
  Filer(const ExplanationModel& model, const std::vector<Claim>& claims,
        const Matrix<float>& scaled, const RowScores& scores)
      : classifier_(model.classifier),
        claims_(claims),
        scaled_(scaled),
        scores_(scores),
        rows_(scaled.columns() - control_count(model.ordinary_values.rows())),
        controls_at_best_(best_scores(scores.best, rows_)),
        controls_in_plots_(pick_rows(scores.in_plots, count_from(rows_, scaled.columns()))),
        alone_level_(chance_of_standing_alone(model)) {
    for (const std::int32_t plot : count_to(claims.size())) {
      least_scores_.push_back(top_share_start(controls_in_plots_.scored_in(plot), claim_share));
    }
    heart_scale_ = fit_heart_scale();
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }

  [[nodiscard]] Assignment file(std::size_t row) const {
    Assignment result;
    const auto& [best_score, best_pair] = scores_.best.of(row).front();
    if (best_score == unscored) return result;
    result.shown_pair = result.best_pair = best_pair;
    result.score = best_score;
    result.rarity = scores_.rarities[row];

    const bool alone = controls_at_best_.rarity_after_search(best_score) <= alone_level_;
    result.status = alone ? RowStatus::novel : RowStatus::ordinary;
    if (const auto covering = covering_claims(row, alone); !covering.empty()) {
      const auto [chosen, probability] = likeliest(covering, scores_.tokens(row));
      const float score = scores_.in_plots(row, chosen);
      result.status = RowStatus::known;
      result.group = claims_[chosen].group;
      result.probability = probability;
      result.shown_pair = claims_[chosen].pair;
      result.score = score;
      result.rarity = controls_in_plots_.rarity(static_cast<std::int32_t>(chosen), score);
    }
    result.clear = result.status != RowStatus::ordinary;
    return result;
  }

 private:
  /// 1, or less if the hearts of many or diffuse groups would together claim too many controls.
  [[nodiscard]] double fit_heart_scale() const {
    std::vector<double> scales;
    for (std::size_t control = rows_; control < scaled_.columns(); ++control) {
      double& scale = scales.emplace_back(1);
      for (std::size_t k = 0; k < claims_.size(); ++k) {
        if (scores_.in_plots(control, k) <= least_scores_[k]) continue;
        const Territory& territory = claims_[k].territory;
        scale = std::min(scale, territory.remoteness(scaled_, control) / territory.heart());
      }
    }
    return nth_of(scales,
                  static_cast<std::size_t>(heart_share * static_cast<double>(scales.size())));
  }

  /// Positions in `claims_`: of each group that covers the row, the first plot that does.
  [[nodiscard]] std::vector<std::size_t> covering_claims(std::size_t row, bool alone) const {
    const float best = scores_.best.of(row).front().score;
    std::vector<std::size_t> covering;
    for (std::size_t k = 0; k < claims_.size(); ++k) {
      const Claim& claim = claims_[k];
      const float score = scores_.in_plots(row, k);
      if (score <= least_scores_[k] || (alone && best - score > outshone_by)) continue;

      if (!covering.empty() && claims_[covering.back()].group == claim.group) continue;
      const Territory& territory = claim.territory;
      const double remoteness = territory.remoteness(scaled_, row);
      if (alone ? remoteness <= territory.border()
                : remoteness / territory.heart() < heart_scale_) {
        covering.push_back(k);
      }
    }
    return covering;
  }

  /// The one of `covering` whose group the top pairs favour, and its probability among them.
  [[nodiscard]] std::pair<std::size_t, double> likeliest(const std::vector<std::size_t>& covering,
                                                         std::string_view top_pairs) const {
    const Matrix<double> logs =
        classifier_.log_probabilities({std::span<const std::string_view>(&top_pairs, 1)});
    const auto log_of = [&](std::size_t k) { return logs(0, claims_[k].class_index); };
    const std::size_t chosen = std::ranges::max(covering, {}, log_of);
    double total = 0;
    for (const std::size_t k : covering) total += std::exp(log_of(k) - log_of(chosen));
    return {chosen, 1 / total};
  }

  const NaiveBayes& classifier_;
  const std::vector<Claim>& claims_;
  const Matrix<float>& scaled_;
  const RowScores& scores_;
  std::size_t rows_;
  Controls controls_at_best_, controls_in_plots_;
  double alone_level_;
  std::vector<float> least_scores_;  ///< For each claim.
  double heart_scale_ = 1;
};

}  // namespace

std::vector<Claim> claims_of(const ExplanationModel& model, const ForestInput& input) {
  const std::vector<std::string>& ids = model.classifier.classes();
  const auto is_finite = [](double value) { return std::isfinite(value); };
  std::vector<Claim> claims;
  for (std::size_t group = 0; group < model.groups.size(); ++group) {
    for (const KnownPlot& plot : model.groups[group].plots) {
      require_of_model(plot.members.rows() > 0 && plot.members.columns() == 2 &&
                           std::ranges::all_of(plot.members.cells(), is_finite),
                       "a plot lacks its members' values");
      const auto id = std::ranges::find(ids, std::to_string(group + 1));
      require_of_model(id != ids.end(), "its classifier does not know every group");
      claims.push_back({group, static_cast<std::size_t>(id - ids.begin()), plot.features,
                        Territory(plot, input)});
    }
  }
  return claims;
}

std::vector<Assignment> file_rows(const ExplanationModel& model, const std::vector<Claim>& claims,
                                  const Matrix<float>& scaled, const RowScores& scores) {
  const Filer filer(model, claims, scaled, scores);
  std::vector<Assignment> rows(filer.rows());
  parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) rows[row] = filer.file(row);
  });
  return rows;
}

}  // namespace lpexplain
