#include "model/coverage.hpp"

#include <numeric>
#include <utility>

namespace lpexplain {
namespace {

/// With nothing to show, a plot shows all there is.
double share_of(double shown, double ceiling) { return ceiling > 0 ? shown / ceiling : 1; }

}  // namespace

double Coverage::incrimination(std::size_t group, std::size_t plots) const {
  return share_of(shown(group, plots - 1), ceiling[group]);
}

double Coverage::incrimination(std::size_t plots) const {
  double total = 0;
  for (std::size_t group = 0; group < shown.rows(); ++group) total += shown(group, plots - 1);
  return share_of(total, std::accumulate(ceiling.begin(), ceiling.end(), ungrouped));
}

Coverage measure_plots(const Scores& scores, const Grouping& groups,
                       const std::vector<Indices>& plots, std::size_t depth) {
  Indices all;
  for (const Indices& own : plots) all.insert(all.end(), own.begin(), own.end());
  all = sorted_distinct(std::move(all));
  const Matrix<float> in_plots = scores.in_pairs(all);
  std::vector<Indices> columns = plots;
  for (Indices& own : columns) {
    for (std::int32_t& pair : own) pair = static_cast<std::int32_t>(position_in(all, pair));
  }

  Coverage coverage{Matrix<double>(groups.count, depth), std::vector<double>(groups.count),
                    Indices(scores.outliers(), -1),
                    std::vector<float>(scores.outliers(), unscored)};
  for (std::size_t outlier = 0; outlier < scores.outliers(); ++outlier) {
    const std::int32_t group = groups.labels[outlier];
    (group == no_group ? coverage.ungrouped : coverage.ceiling[group]) +=
        scores.scaled(scores.best()[outlier]);
    if (group == no_group) continue;
    float& best = coverage.shown_scores[outlier];
    for (std::size_t k = 0; k < depth; ++k) {
      if (k < plots[group].size() && in_plots(outlier, columns[group][k]) > best) {
        best = in_plots(outlier, columns[group][k]);
        coverage.shown_pairs[outlier] = plots[group][k];
      }
      coverage.shown(group, k) += scores.scaled(best);
    }
  }
  return coverage;
}

}  // namespace lpexplain
