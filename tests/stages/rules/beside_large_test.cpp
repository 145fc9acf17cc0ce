#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "data/mixed_table.hpp"
#include "lpexplain/explain.hpp"
#include "support/draws.hpp"

namespace lpexplain::test {
namespace {

TEST(SmallCause, IsClearBesideOneThatMakesOutliersCommon) {
  constexpr std::size_t rows = 2000, large = 700, small = 11;
  Draws draws;
  std::vector<std::pair<std::string, std::vector<double>>> columns;
  for (int k = 0; k < 24; ++k) {
    columns.emplace_back(std::string(1, static_cast<char>('a' + k)), rows);
    for (double& value : columns.back().second) value = 2 * draws.normal();
  }
  // Column c follows b, but in the small group.
  std::vector<double>&a = columns[0].second, &b = columns[1].second, &c = columns[2].second;
  for (std::size_t row = 0; row < rows; ++row) {
    const bool is_small = row >= large && row < large + small;
    a[row] += row < large ? 30 : 0;
    c[row] = is_small ? -1 : b[row] + c[row] / 4;
    b[row] = is_small ? 1 : b[row];
  }
  for (auto& [name, values] : columns) {
    for (double& value : values) value = std::round(value);
  }
  const Explanation found = explain(MixedTable(columns, {}), {count_to<RowNumber>(large + small)});
  ASSERT_EQ(found.groups.size(), 2);
  EXPECT_NEAR(static_cast<double>(found.groups[1].size), small, 3);
  EXPECT_EQ(found.groups[1].clear, true);
}

}  // namespace
}  // namespace lpexplain::test
