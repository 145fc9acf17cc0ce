#pragma once

#include "runtime/random.hpp"

namespace lpexplain::test {

/// Random cells for a table that a test builds. They are the same in every run.
class Draws {
 public:
  double uniform(double low, double high) { return low + (high - low) * random_.unit(); }

  /// Bell-shaped with deviation 1, and never beyond 6.
  double normal() {
    double sum = 0;
    for (int k = 0; k < 12; ++k) sum += random_.unit();
    return sum - 6;
  }

 private:
  RandomStream random_{7, Purpose::generated_table, 0};
};

}  // namespace lpexplain::test
