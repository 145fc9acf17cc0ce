#include "report/axis.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <vector>

namespace lpexplain {
namespace {

/// 1,000 values spread evenly from `low` to `high`.
std::vector<double> evenly(double low, double high) {
  std::vector<double> values(1000);
  for (std::size_t k = 0; k < values.size(); ++k)
    values[k] = std::lerp(low, high, static_cast<double>(k) / 999);
  return values;
}

std::vector<std::string> labels_of(const Axis& axis) {
  std::vector<std::string> labels;
  for (const Tick& tick : axis.ticks()) labels.push_back(tick.label);
  return labels;
}

TEST(Axis, IsLinearWithRoundTicksWhereThatIsReadable) {
  const Axis axis(evenly(0, 0.5), std::vector{0.9, std::nan("")});
  EXPECT_TRUE(axis.is_linear());
  EXPECT_EQ(axis.jitter(), 0);
  EXPECT_THAT(labels_of(axis), testing::ElementsAre("0", "0.2", "0.4", "0.6", "0.8"));
}

TEST(Axis, LeavesOrdinaryValuesRoomHoweverFarOneValueIs) {
  for (const double far : {100.0, 1e71, -1.7e308}) {
    const Axis axis(evenly(1, 2), std::vector{far});
    EXPECT_FALSE(axis.is_linear());
    EXPECT_GT(axis.position(2) - axis.position(1), 0.13) << far;
    EXPECT_NEAR(axis.position(far), far > 0 ? 0.96 : 0.04, 1e-9);
    EXPECT_NEAR(axis.value_at(axis.position(1.25)), 1.25, 1e-9);
  }
}

TEST(Axis, LabelsEachTickWithItsOwnValueAtAnyScale) {
  const std::vector<std::pair<double, double>> ranges = {
      {1.7e9, 1.7e9 + 1}, {-1.7e308, 1.7e308}, {1e-300, 2e-300}, {-3e-8, -1e-8}, {5, 5}};
  for (const auto& [low, high] : ranges) {
    for (const double other : {high, 1e12}) {
      const Axis axis(evenly(low, high), std::vector{other});
      const std::vector<std::string> labels = labels_of(axis);
      EXPECT_GE(labels.size(), 2) << low << " " << other;
      EXPECT_EQ(std::set(labels.begin(), labels.end()).size(), labels.size());
      for (const Tick& tick : axis.ticks()) {
        EXPECT_EQ(axis.position(std::stod(tick.label)), tick.position);
        EXPECT_THAT(tick.position, testing::AllOf(testing::Ge(0), testing::Le(1))) << tick.label;
      }
    }
  }
}

TEST(Axis, JittersFewLevelsWithoutMixingThem) {
  std::vector<double> grades = evenly(1, 10);
  for (double& grade : grades) grade = std::round(grade);
  const Axis axis(grades, {});
  EXPECT_GT(axis.jitter(), 0.02);
  EXPECT_LT(2 * axis.jitter(), axis.position(2) - axis.position(1));
  EXPECT_GT(axis.position(1) - axis.jitter(), 0);
}

}  // namespace
}  // namespace lpexplain
