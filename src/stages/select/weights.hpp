#pragma once

#include <vector>

#include "model/scores.hpp"
#include "runtime/engine.hpp"

namespace lpexplain {

struct PairWeights {
  Matrix<float> by_group;  ///< W, transposed: groups x pairs.
  double objective = 0;
};

/// The convex programme of stage 6: the weights of the pairs for each group, within the budget
/// `lambda` on the sum over pairs of the length of their weights. `theta` weighs the groups.
PairWeights weigh_pairs(const Engine& engine, const Scores& scores, const Grouping& groups,
                        double lambda, const std::vector<double>& theta);

}  // namespace lpexplain
