#include "base/number_text.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace lpexplain {
namespace {

TEST(Numbers, RoundInTheDirectionAsked) {
  EXPECT_EQ(round_to_digits(0.0061234, 2), 0.0061);
  EXPECT_EQ(floor_to_digits(1.279, 3), 1.27);
  EXPECT_EQ(floor_to_digits(-1.271, 3), -1.28);
  EXPECT_EQ(floor_to_digits(9.996, 3), 9.99);
  EXPECT_EQ(floor_to_digits(0.3, 1), 0.3);
  EXPECT_EQ(ceil_to_digits(1.271e71, 3), 1.28e71);
  EXPECT_FALSE(std::signbit(ceil_to_digits(0, 3)));
}

TEST(Numbers, NeverRoundToInfinity) {
  constexpr double largest = std::numeric_limits<double>::max();
  EXPECT_EQ(round_to_digits(largest, 2), largest);
  EXPECT_EQ(ceil_to_digits(largest, 2), largest);
  EXPECT_EQ(floor_to_digits(-largest, 2), -largest);
}

TEST(Numbers, KeepTheDigitsThatTellValuesApart) {
  EXPECT_EQ(round_to_digits(1700000001.2345, digits_against(1700000001.2345, 5, 3)), 1700000001.23);
  EXPECT_EQ(round_to_digits(12345.678, digits_against(12345.678, 90000, 3)), 12346);
}

TEST(Numbers, PercentagesClaimNoneOrAllOnlyIfSo) {
  EXPECT_EQ(percent_text(0, 1000), "0%");
  EXPECT_EQ(percent_text(1, 10'000'000), "0.000010%");
  EXPECT_EQ(percent_text(153, 10'923), "1.4%");
  EXPECT_EQ(percent_text(9999, 10'000), "99%");
  EXPECT_EQ(percent_text(7, 7), "100%");
}

TEST(Numbers, CountsAreGroupedAndAgreeWithTheirNoun) {
  EXPECT_EQ(count_text(1, "row"), "1 row");
  EXPECT_EQ(count_text(1'011'183, "row"), "1,011,183 rows");
}

}  // namespace
}  // namespace lpexplain
