#include "model/column_warp.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

namespace lpexplain::test {
namespace {

template <class Distribution>
ColumnSpread spread_of(Distribution distribution, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<float> values(2048);
  for (float& value : values) value = distribution(random);
  return ColumnSpread(values);
}

ColumnSpread skewed_spread() { return spread_of(std::lognormal_distribution<float>(0, 2)); }

/// How much of the range from 1% to 99% the lower half of the rows takes.
float room_of_lower_half(const ColumnSpread& spread, const ColumnWarp& warp) {
  const float low = warp(spread.quantile(0.01));
  return (warp(spread.quantile(0.5)) - low) / (warp(spread.quantile(0.99)) - low);
}

TEST(ColumnWarp, KeepsOrderWithinAndFarBeyondTheSample) {
  const ColumnWarp warp(skewed_spread(), true);
  float previous = warp(-1e9F);
  for (const float value : {-1e3F, -1.0F, 0.0F}) {
    EXPECT_GT(warp(value), previous) << value;
    previous = warp(value);
  }
  for (int step = -600; step <= 2000; ++step) {
    const float value = std::exp(static_cast<float>(step) / 100);
    ASSERT_GT(warp(value), previous) << value;
    previous = warp(value);
  }
}

TEST(ColumnWarp, EvensOutASkewedColumnOnlyIfAsked) {
  const ColumnSpread spread = skewed_spread();
  EXPECT_GT(room_of_lower_half(spread, ColumnWarp(spread, true)), 0.3);
  EXPECT_LT(room_of_lower_half(spread, ColumnWarp(spread, false)), 0.02);
}

TEST(ColumnWarp, LeavesANormalColumnStraight) {
  const ColumnSpread spread = spread_of(std::normal_distribution<float>(10, 3));
  const ColumnWarp warp(spread, true);
  const float range = spread.quantile(0.99) - spread.quantile(0.01);
  for (const float value : {-100.0F, 4.0F, 10.0F, 11.0F, 19.0F, 100.0F}) {
    EXPECT_NEAR(warp(value), (value - spread.quantile(0.5)) / range, 1e-5) << value;
  }
}

TEST(ColumnWarp, KeepsAMissingValueMissing) {
  EXPECT_TRUE(std::isnan(ColumnWarp(skewed_spread(), true)(NAN)));
}

TEST(ColumnSpread, APercentileCountsHalfOfTheTiesAndNoMissingValue) {
  const ColumnSpread spread(std::vector<float>{2, NAN, 1, 2, 3});
  EXPECT_FLOAT_EQ(spread.percentile(0), 0);
  EXPECT_FLOAT_EQ(spread.percentile(2), 0.5F);
  EXPECT_FLOAT_EQ(spread.percentile(3), 0.875F);
}

}  // namespace
}  // namespace lpexplain::test
