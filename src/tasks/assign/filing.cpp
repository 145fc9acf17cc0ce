#include "tasks/assign/filing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/damage.hpp"
#include "model/calibration.hpp"

namespace lpexplain {
namespace {

/// The groups together may take in this share of the ordinary rows.
constexpr double member_level = 0.035;
/// With less, a row's place is no reason to call it odd.
constexpr float least_bonus = GroupDensity::full_bonus / 4;
/// A row that stands alone, and scores this much higher elsewhere, is more than a plot shows.
constexpr float outshone_by = 0.15F;

/// Files one batch of rows, by the bars that its controls set.
class Filer {
 public:
  Filer(const ExplanationModel& model, const std::vector<GroupPlot>& plots,
        const Matrix<float>& scaled, const RowScores& scores)
      : classifier_(model.classifier),
        plots_(plots),
        scaled_(scaled),
        scores_(scores),
        rows_(scaled.columns() - control_count(model.ordinary_values.rows())),
        controls_(pick_rows(scores.in_plots, count_from(rows_, scaled.columns()))),
        alone_level_(model.chance_level()) {
    for (const std::int32_t plot : count_to(plots.size())) {
      bars_.push_back(controls_.in_pair(plot).tail(placed_share).bar);
    }
    // An ordinary row could have joined whichever group suits it best.
    for (std::size_t control = rows_; control < scaled.columns(); ++control) {
      control_bests_.push_back(scores.best.of(control).front().score);
      float& best = control_bonuses_.emplace_back(least_bonus / 2);
      for (std::size_t plot = 0; plot < plots.size(); ++plot)
        best = std::max(best, bonus(control, plot));
    }
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }

  [[nodiscard]] Assignment file(std::size_t row) const {
    Assignment result;
    const auto& [best_score, best_pair] = scores_.best.of(row).front();
    if (best_score == unscored) return result;
    result.shown_pair = result.best_pair = best_pair;
    result.score = best_score;
    result.rarity = scores_.rarities[row];
    const bool alone = Calibration(control_bests_).rarity(best_score) <= alone_level_;
    result.status = alone ? RowStatus::novel : RowStatus::ordinary;

    if (const auto covering = covering_plots(row, alone); !covering.empty()) {
      const auto [chosen, probability] = likeliest(covering, scores_.tokens(row));
      const float score = scores_.in_plots(row, chosen);
      result.status = RowStatus::known;
      result.group = plots_[chosen].group;
      result.probability = probability;
      result.shown_pair = plots_[chosen].pair;
      result.score = score;
      result.rarity = controls_.in_pair(static_cast<std::int32_t>(chosen)).rarity(score);
    }
    result.clear = result.status != RowStatus::ordinary;
    return result;
  }

 private:
  /// As in the judge, only a high score earns one.
  [[nodiscard]] float bonus(std::size_t row, std::size_t plot) const {
    return scores_.in_plots(row, plot) > bars_[plot] ? plots_[plot].region.bonus(scaled_, row) : 0;
  }

  /// A row that stands alone need only lie with the group about as its members do. Any other must
  /// lie there more plainly than ordinary rows do with any group.
  [[nodiscard]] bool covers(std::size_t plot, std::size_t row, bool alone) const {
    const float found = bonus(row, plot);
    if (!alone)
      return found >= least_bonus && Calibration(control_bonuses_).rarity(found) <= member_level;
    return found > std::min(least_bonus, plots_[plot].region.members_bonus() / 2) &&
           scores_.best.of(row).front().score - scores_.in_plots(row, plot) <= outshone_by;
  }

  /// Positions in `plots_`: of each group that covers the row, the first plot that does.
  [[nodiscard]] std::vector<std::size_t> covering_plots(std::size_t row, bool alone) const {
    std::vector<std::size_t> covering;
    for (std::size_t plot = 0; plot < plots_.size(); ++plot) {
      if (!covering.empty() && plots_[covering.back()].group == plots_[plot].group) continue;
      if (covers(plot, row, alone)) covering.push_back(plot);
    }
    return covering;
  }

  /// The one of `covering` whose group the top pairs favour, and its probability among them.
  [[nodiscard]] std::pair<std::size_t, double> likeliest(const std::vector<std::size_t>& covering,
                                                         std::string_view top_pairs) const {
    const Matrix<double> logs =
        classifier_.log_probabilities({std::span<const std::string_view>(&top_pairs, 1)});
    const auto log_of = [&](std::size_t k) { return logs(0, plots_[k].class_index); };
    const std::size_t chosen = std::ranges::max(covering, {}, log_of);
    double total = 0;
    for (const std::size_t k : covering) total += std::exp(log_of(k) - log_of(chosen));
    return {chosen, 1 / total};
  }

  const NaiveBayes& classifier_;
  const std::vector<GroupPlot>& plots_;
  const Matrix<float>& scaled_;
  const RowScores& scores_;
  std::size_t rows_;
  Controls controls_;  ///< In the plots.
  double alone_level_;
  std::vector<float> bars_;  ///< For each plot: where a row's place starts to count.
  std::vector<float> control_bests_, control_bonuses_;
};

std::size_t class_index_of(const NaiveBayes& classifier, std::size_t group) {
  const std::vector<std::string>& ids = classifier.classes();
  const auto id = std::ranges::find(ids, std::to_string(group + 1));
  require_of_model(id != ids.end(), "its classifier does not know every group");
  return static_cast<std::size_t>(id - ids.begin());
}

}  // namespace

std::vector<GroupPlot> group_plots(const ExplanationModel& model, const OrdinaryModel& ordinary) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  std::vector<GroupPlot> plots;
  for (std::size_t group = 0; group < model.groups.size(); ++group) {
    for (const auto& [pair, members] : model.groups[group].plots) {
      require_of_model(members.rows() > 0 && members.columns() == 2 &&
                           std::ranges::all_of(members.cells(), is_finite),
                       "a plot lacks its members' values");
      plots.push_back(
          {group, class_index_of(model.classifier, group), pair, {ordinary, pair, members}});
    }
  }
  return plots;
}

std::vector<Assignment> file_rows(const ExplanationModel& model,
                                  const std::vector<GroupPlot>& plots, const Matrix<float>& scaled,
                                  const RowScores& scores) {
  const Filer filer(model, plots, scaled, scores);
  std::vector<Assignment> rows(filer.rows());
  parallel_blocks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) rows[row] = filer.file(row);
  });
  return rows;
}

}  // namespace lpexplain
