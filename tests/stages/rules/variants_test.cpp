// Groups that differ only in degree are one, and those with a sign of their own stay apart.

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "data/mixed_table.hpp"
#include "lpexplain/explain.hpp"
#include "support/draws.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;

/// Where a group lies in each column. Ordinary rows are from 0 to 1, and 0 is anywhere among them.
using Levels = std::array<double, 6>;

/// The sizes of the groups, where 60 rows are at the `first` levels and 40 at the `second`.
std::vector<std::size_t> group_sizes(const Levels& first, const Levels& second) {
  Draws draws;
  std::vector<std::pair<std::string, std::vector<double>>> columns;
  for (std::size_t k = 0; k < first.size(); ++k) {
    std::vector<double> values(4000);
    for (std::size_t row = 0; row < values.size(); ++row) {
      const double level = row < 60 ? first[k] : row < 100 ? second[k] : 0;
      values[row] = level == 0 ? draws.uniform(0, 1) : level + draws.uniform(0, 0.05);
    }
    columns.emplace_back(std::string(1, static_cast<char>('a' + k)), std::move(values));
  }
  std::vector<std::size_t> sizes;
  for (const Group& group : explain(MixedTable(columns, {}), {count_to<RowNumber>(100)}).groups)
    sizes.push_back(group.size);
  return sizes;
}

TEST(Variants, OfOneCauseAreOneGroup) {
  EXPECT_THAT(group_sizes({1.5, 1.1, 1.1, 0.9, 0.9}, {1.5, 0.9, 0.9, 1.1, 1.1}), ElementsAre(100));
}

TEST(Variants, AreNoneIfOneHasAFurtherSignOrLiesMuchFurtherOut) {
  const Levels first{1.5, 1.1, 1.1, 0.9, 0.9};
  EXPECT_THAT(group_sizes(first, {1.5, 0.9, 0.9, 1.1, 1.1, 1.1}), ElementsAre(60, 40));
  EXPECT_THAT(group_sizes(first, {1.5, 0.9, 0.9, 1.1, 100}), ElementsAre(60, 40));
}

TEST(Variants, AreNoneIfOneAlsoLacksAValue) {
  EXPECT_THAT(group_sizes({1.5}, {1.5, NAN}), ElementsAre(60, 40));
}

}  // namespace
}  // namespace lpexplain::test
