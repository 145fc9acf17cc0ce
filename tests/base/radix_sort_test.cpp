#include "base/radix_sort.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace lpexplain::test {
namespace {

void expect_sorts(std::vector<float> values) {
  std::vector<float> expected = values;
  std::ranges::sort(expected);
  radix_sort(values);
  EXPECT_EQ(values, expected);
}

TEST(RadixSort, OrdersBothSignsAndEveryMagnitude) {
  for (const int size : {0, 10, 1000}) {
    std::vector<float> values{HUGE_VALF, 0, -HUGE_VALF, 1e-42F, -1e-42F};
    for (int k = 0; k < size; ++k)
      values.push_back(std::ldexp(std::sin(static_cast<float>(k)), k % 200 - 100));
    expect_sorts(values);
  }
}

TEST(RadixSort, OrdersValuesThatShareSomeOrAllOfTheirBytes) {
  expect_sorts({});
  expect_sorts(std::vector(500, -2.5F));
  std::vector<float> values(500);
  for (int k = 0; k < 500; ++k) values[k] = 1 + std::ldexp(static_cast<float>(k * 37 % 200), -23);
  expect_sorts(values);
}

}  // namespace
}  // namespace lpexplain::test
