// Which known group, if any, a row belongs to.
#pragma once

#include <cstddef>
#include <vector>

#include "lpexplain/assign.hpp"
#include "model/group_region.hpp"
#include "tasks/assign/forests.hpp"

namespace lpexplain {

/// Where a known group lies in one of its plots.
struct GroupPlot {
  std::size_t group;
  std::size_t class_index;  ///< The group, to the classifier.
  FeaturePair pair;
  GroupRegion region;
};

/// One for each plot of the model's groups, in order. Throws InputError if the model is damaged.
std::vector<GroupPlot> group_plots(const ExplanationModel& model, const OrdinaryModel& ordinary);

/// All but each row's number, label and reason. `scaled` is features x rows. In it and in
/// `scores`, the controls follow the rows.
std::vector<Assignment> file_rows(const ExplanationModel& model,
                                  const std::vector<GroupPlot>& plots, const Matrix<float>& scaled,
                                  const RowScores& scores);

}  // namespace lpexplain
