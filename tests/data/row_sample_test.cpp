#include "data/row_sample.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/lists.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {
namespace {

TEST(RowSample, HoldsTheOrdinaryRowsWithTheLowestHashes) {
  const Matrix<double> cells(150'001, 1);
  const std::vector<RowNumber> outliers{0, 65'535, 65'536, 150'000};
  std::vector<std::pair<std::uint32_t, RowNumber>> hashed;
  for (RowNumber row = 0; row < 150'001; ++row) {
    if (std::ranges::binary_search(outliers, row)) continue;
    hashed.emplace_back(random_block(9, Purpose::row_order, row / 4, 0).v[row % 4], row);
  }
  std::ranges::sort(hashed);
  std::vector<RowNumber> lowest(most_sampled_rows);
  for (std::size_t k = 0; k < most_sampled_rows; ++k) lowest[k] = hashed[k].second;
  EXPECT_EQ(sorted_distinct(sample_rows(ArrayTable(cells), outliers, 9, {}).ordinary_rows),
            sorted_distinct(lowest));
}

}  // namespace
}  // namespace lpexplain::test
