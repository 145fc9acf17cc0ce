#include "model/calibration.hpp"

#include <gmock/gmock.h>

#include "model/hand_made.hpp"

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

TEST(IsCrowd, AllowsOneChanceInAHundredOverAllTries) {
  // One in 252.
  EXPECT_TRUE(is_crowd({5, 5}, {0, 5}, 2));
  EXPECT_FALSE(is_crowd({5, 5}, {0, 5}, 3));
}

TEST(ControlCount, IsAQuarterOfTheRowsFrom19To255OrNone) {
  EXPECT_EQ(control_count(37), 0);
  EXPECT_EQ(control_count(38), 19);
  EXPECT_EQ(control_count(400), 100);
  EXPECT_EQ(control_count(30'000), 255);
}

TEST(Calibration, RarityCountsTiesAndTheRowItselfButNoUnscoredControl) {
  const std::vector<float> controls{0.2F, unscored, 0.6F, 0.4F, 0.4F};
  EXPECT_DOUBLE_EQ(Calibration(controls).rarity(0.7F), 1.0 / 5);
  EXPECT_DOUBLE_EQ(Calibration(controls).rarity(0.4F), 4.0 / 5);
  EXPECT_DOUBLE_EQ(Calibration(controls).rarity(0.1F), 1);
  EXPECT_DOUBLE_EQ(Calibration({}).rarity(0.7F), 1);
}

TEST(Calibration, ATailStartsAboveTheLastControlOfItsShare) {
  const std::vector<float> controls{3, 8, unscored, 1, 6, 7, 2, 5, 4};
  const auto is = [](float bar, std::size_t inside) {
    return testing::FieldsAre(bar, testing::FieldsAre(inside, 8));
  };
  EXPECT_THAT(Calibration(controls).tail(0.5), is(5, 3));
  EXPECT_THAT(Calibration(controls).tail(0.01), is(8, 0));
}

TEST(Calibration, WithNoScoredControlNothingIsInTheTail) {
  EXPECT_EQ(Calibration(std::vector{unscored}).tail(0.5).bar, HUGE_VALF);
}

TEST(Controls, AreHarderToBeatInTheirBestPairsThanInOne) {
  const Controls controls(rows_of({{0.9F, 0.1F}, {0.1F, 0.8F}, {unscored, 0.2F}}));
  EXPECT_DOUBLE_EQ(controls.in_pair(0).rarity(0.5), 2.0 / 3);
  EXPECT_DOUBLE_EQ(controls.in_pair(1).rarity(0.5), 2.0 / 4);
  EXPECT_DOUBLE_EQ(controls.at_best().rarity(0.5), 3.0 / 4);
}

TEST(UpperFence, IsOneAndAHalfWidthsAboveTheUpperQuartile) {
  EXPECT_EQ(upper_fence({9, 1, 8, 2, 700, 3, 6, 4, 5}), 8 + 1.5 * (8 - 3));
  EXPECT_EQ(upper_fence({2}), 2);
  EXPECT_EQ(upper_fence({2, 4}), 4 + 1.5 * 2);
}

}  // namespace
}  // namespace lpexplain::test
