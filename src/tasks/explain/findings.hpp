#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lpexplain/explanation.hpp"
#include "model/coverage.hpp"
#include "stages/rules/causes.hpp"
#include "stages/select/select.hpp"

namespace lpexplain {

/// What the stages found, off the back end and in the terms of Explanation.
struct Findings {
  std::vector<Group> groups;      ///< Without their reasons.
  std::vector<Outlier> outliers;  ///< Without their rows, labels and reasons.
  Selection selection;
  std::vector<Selection> alternatives;
  std::vector<Plot> global_plots;
  std::vector<std::vector<double>> global_incrimination;
  std::optional<StageArrays> arrays;
  std::vector<Note> notes;
  JudgedOutliers judged;  ///< The same in the table's own columns, with the rules, to be worded.
};

/// Outliers that no plot can draw form a last group, which `groups` does not count.
std::size_t groups_listed(const Grouping& groups);

/// Puts the results of stage 6 for one grouping in those terms.
class GroupResults {
 public:
  /// At most `depth` plots are chosen for a group. All arguments must outlive this.
  GroupResults(const Scores& scores, const std::vector<FeaturePair>& pairs, const Grouping& groups,
               std::size_t depth)
      : scores_(scores), pairs_(pairs), groups_(groups), depth_(depth) {}

  [[nodiscard]] Coverage coverage(const ChosenPlots& chosen) const {
    return measure_plots(scores_, groups_, chosen.plots, depth_);
  }

  [[nodiscard]] Selection selection(const ChosenPlots& chosen, const Coverage& coverage) const;

  /// Without their groups and verdicts.
  [[nodiscard]] std::vector<Outlier> outliers(const Coverage& coverage) const;

  /// For each group, its incrimination by the first 1, 2, ... of `plots`.
  [[nodiscard]] std::vector<std::vector<double>> incrimination_by(const Indices& plots) const;

  /// W: pairs x groups.
  [[nodiscard]] Matrix<float> weights(const ChosenPlots& chosen) const;

 private:
  const Scores& scores_;
  const std::vector<FeaturePair>& pairs_;
  const Grouping& groups_;
  std::size_t depth_;
};

}  // namespace lpexplain
