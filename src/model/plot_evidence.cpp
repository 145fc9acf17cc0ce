#include "model/plot_evidence.hpp"

#include "model/group_density.hpp"

namespace lpexplain {

PlotEvidence::PlotEvidence(const PairEvidence& input, std::int32_t pair,
                           std::span<const float> scores)
    : outliers(scores.begin(), scores.end()),
      controls(input.controls.scores_in(pair).begin(), input.controls.scores_in(pair).end()) {
  const float bar = Calibration(controls).tail(placed_share).bar;
  Indices high = input.witnesses;
  std::erase_if(high, [&](std::int32_t outlier) { return outliers[outlier] <= bar; });
  const GroupDensity density(input.percentiles, pair, high);
  const auto add_bonuses = [&](std::vector<float>& rows, std::size_t first,
                               GroupDensity::Role role) {
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (rows[k] > bar) rows[k] += density.bonus(input.percentiles.place(pair, first + k), role);
    }
  };
  add_bonuses(outliers, 0, GroupDensity::Role::member);
  add_bonuses(controls, outliers.size(), GroupDensity::Role::ordinary);

  constexpr double tail_share = 0.03;
  const Calibration::Tail tail = Calibration(controls).tail(tail_share);
  Share in_tail;
  for (const std::int32_t outlier : input.witnesses) {
    in_tail.whole += outliers[outlier] != unscored ? 1 : 0;
    in_tail.part += outliers[outlier] > tail.bar ? 1 : 0;
  }
  tail_bar = tail.bar;
  shows_crowd = is_crowd(in_tail, tail.controls, pair_count(input.percentiles.shares.rows()));
}

}  // namespace lpexplain
