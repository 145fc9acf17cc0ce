#include "model/calibration.hpp"

#include <gtest/gtest.h>

namespace lpexplain::test {
namespace {

TEST(ChanceOfShare, OfWorkedExamples) {
  // The lady tasting tea: all four cups right, and three or more.
  EXPECT_NEAR(chance_of_share({4, 4}, {0, 4}), 1.0 / 70, 1e-12);
  EXPECT_NEAR(chance_of_share({3, 4}, {1, 4}), 17.0 / 70, 1e-12);
  // An ace among five cards.
  EXPECT_NEAR(chance_of_share({1, 4}, {4, 48}), 1 - 1'712'304.0 / 2'598'960, 1e-12);
  // Six of 49, where the chance is too small for an absolute bound.
  EXPECT_NEAR(chance_of_share({6, 6}, {0, 43}) * 13'983'816, 1, 1e-9);
}

TEST(ChanceOfShare, OfTheCertain) {
  EXPECT_NEAR(chance_of_share({0, 300}, {200, 4700}), 1, 1e-9);
  EXPECT_NEAR(chance_of_share({3, 8}, {2, 2}), 1, 1e-12);
}

}  // namespace
}  // namespace lpexplain::test
