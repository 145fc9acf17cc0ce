#include "tasks/explain/findings.hpp"

#include <algorithm>

namespace lpexplain {

std::size_t groups_listed(const Grouping& groups) {
  return groups.count + (std::ranges::count(groups.labels, no_group) > 0 ? 1 : 0);
}

Selection GroupResults::selection(const ChosenPlots& chosen, const Coverage& coverage) const {
  const Matrix<float>& weights = chosen.weights;
  Selection selection{.lambda = chosen.lambda};
  std::vector<std::size_t> weighed;
  for (std::size_t pair = 0; pair < pairs_.size(); ++pair) {
    bool has_weight = false;
    for (std::size_t g = 0; g < groups_.count; ++g) has_weight |= weights(g, pair) > 0;
    if (!has_weight) continue;
    weighed.push_back(pair);
    selection.pairs.push_back(pairs_[pair]);
  }
  std::vector<bool> drawn(groups_.count);
  for (std::size_t k = 0; k < groups_.labels.size(); ++k) {
    if (coverage.shown_pairs[k] >= 0) drawn[groups_.labels[k]] = true;
  }
  selection.plots.resize(groups_listed(groups_));
  selection.weights = Matrix<float>(weighed.size(), selection.plots.size());
  for (std::size_t g = 0; g < groups_.count; ++g) {
    for (std::size_t k = 0; k < weighed.size(); ++k)
      selection.weights(k, g) = weights(g, weighed[k]);
    if (!drawn[g]) continue;
    for (const std::int32_t pair : chosen.plots[g]) {
      const double share = coverage.incrimination(g, selection.plots[g].size() + 1);
      selection.plots[g].push_back({pairs_[pair], weights(g, pair), share});
    }
  }
  for (std::size_t plots = 1; plots <= depth_; ++plots) {
    selection.incrimination.push_back(coverage.incrimination(plots));
  }
  return selection;
}

std::vector<Outlier> GroupResults::outliers(const Coverage& coverage) const {
  std::vector<Outlier> listed(scores_.outliers());
  for (std::size_t k = 0; k < listed.size(); ++k) {
    Outlier& outlier = listed[k];
    if (scores_.best()[k] != unscored) outlier.best_pair = pairs_[scores_.top_pairs()(k, 0)];
    if (const std::int32_t shown = coverage.shown_pairs[k]; shown >= 0) {
      outlier.shown_pair = pairs_[shown];
      outlier.score = coverage.shown_scores[k];
    }
  }
  return listed;
}

std::vector<std::vector<double>> GroupResults::incrimination_by(const Indices& plots) const {
  const Coverage shared = coverage({.plots = std::vector(groups_.count, plots)});
  std::vector shares(groups_listed(groups_), std::vector<double>(plots.size()));
  for (std::size_t g = 0; g < groups_.count; ++g) {
    for (std::size_t k = 0; k < plots.size(); ++k) shares[g][k] = shared.incrimination(g, k + 1);
  }
  return shares;
}

Matrix<float> GroupResults::weights(const ChosenPlots& chosen) const {
  Matrix<float> by_group(groups_listed(groups_), scores_.pairs());
  std::ranges::copy(chosen.weights.cells(), by_group.cells().begin());
  return transpose(by_group);
}

}  // namespace lpexplain
