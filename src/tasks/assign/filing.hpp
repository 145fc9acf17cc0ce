#pragma once

// Which known group, if any, a row belongs to.

#include <cstddef>
#include <vector>

#include "lpexplain/assign.hpp"
#include "tasks/assign/forests.hpp"
#include "tasks/assign/territory.hpp"

namespace lpexplain {

/// One plot of a known group.
struct Claim {
  std::size_t group;
  std::size_t class_index;  ///< The group, to the classifier.
  FeaturePair pair;
  Territory territory;
};

/// One for each plot of the model's groups, in order. Throws InputError if the model is damaged.
std::vector<Claim> claims_of(const ExplanationModel& model, const ForestInput& input);

/// All but each row's number, label and reason. `scaled` is features x rows. In it and in `scores`,
/// the controls follow the rows.
std::vector<Assignment> file_rows(const ExplanationModel& model, const std::vector<Claim>& claims,
                                  const Matrix<float>& scaled, const RowScores& scores);

}  // namespace lpexplain
