#include <gtest/gtest.h>

#include "stages/judge/judge.hpp"

namespace lpexplain::test {
namespace {

TEST(HypergeometricTail, OfWorkedExamples) {
  // The lady tasting tea: all four cups right, and three or more.
  EXPECT_NEAR(hypergeometric_tail(8, 4, 4, 4), 1.0 / 70, 1e-12);
  EXPECT_NEAR(hypergeometric_tail(8, 4, 4, 3), 17.0 / 70, 1e-12);
  // An ace among five cards.
  EXPECT_NEAR(hypergeometric_tail(52, 4, 5, 1), 1 - 1'712'304.0 / 2'598'960, 1e-12);
  // Six of 49, where the chance is too small for an absolute bound.
  EXPECT_NEAR(hypergeometric_tail(49, 6, 6, 6) * 13'983'816, 1, 1e-9);
}

TEST(HypergeometricTail, OfTheCertainAndTheImpossible) {
  EXPECT_NEAR(hypergeometric_tail(5000, 300, 200, 0), 1, 1e-9);
  EXPECT_NEAR(hypergeometric_tail(10, 8, 5, 3), 1, 1e-12);
  EXPECT_EQ(hypergeometric_tail(10, 2, 5, 3), 0);
}

}  // namespace
}  // namespace lpexplain::test
