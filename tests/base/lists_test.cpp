#include "base/lists.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace lpexplain::test {
namespace {

TEST(Lists, TiesGoToTheFirstMaximumAndTheUpperMedian) {
  EXPECT_EQ(position_of_max(Indices{1, 7, 7, 2}), 1);
  EXPECT_EQ(median_of<std::int32_t>(Indices{9, 1, 4, 2}), 4);
}

TEST(Lists, RowsWithTheSameMissingValueAreOneKind) {
  Matrix<double> rows(4, 2, 1);
  rows(1, 1) = rows(3, 1) = NAN;
  const RowKinds found = row_kinds(rows);
  EXPECT_EQ(found.first_rows, (Indices{0, 1}));
  EXPECT_EQ(found.kinds, (Indices{0, 1, 0, 1}));
}

}  // namespace
}  // namespace lpexplain::test
