#pragma once

// What the two kinds of likelihood, Multinomial and Gaussian, are given.

#include <cstddef>
#include <vector>

#include "lpexplain/bayes.hpp"

namespace lpexplain {

/// The rows of a batch that belong to one class.
struct ClassRows {
  std::size_t class_index = 0;
  std::vector<std::size_t> rows;
};

/// The two classes between which evidence is weighed.
struct RivalClasses {
  std::size_t winner = 0;
  std::size_t runner_up = 0;
};

}  // namespace lpexplain
