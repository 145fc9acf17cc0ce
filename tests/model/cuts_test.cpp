#include "model/cuts.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Ge;
using testing::Le;

/// Draws by their axis, the lowest bit, and by their quarter of the node's width.
struct CutTally {
  std::array<int, 8> counts{};
  void add(std::uint32_t draw) { ++counts.at(4 * (draw & 1) + (draw >> 30)); }
};

TEST(Cuts, InOneTreeEachNodeIsUniformOverSeeds) {
  std::array<CutTally, 16> nodes;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    const auto draws = draw_cuts(seed, 10, nodes.size());
    for (std::size_t node = 1; node < nodes.size(); ++node) nodes.at(node).add(draws(7, node));
  }
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    // 500, give or take 4 deviations.
    EXPECT_THAT(nodes.at(node).counts, Each(AllOf(Ge(416), Le(584)))) << "node " << node;
  }
}

TEST(Cuts, AcrossTreesEachNodeIsSpreadMoreEvenlyThanByChance) {
  const auto draws = draw_cuts(3, 800, 256);
  ASSERT_EQ(draws.columns(), 256);
  for (std::size_t node = 1; node < draws.columns(); ++node) {
    CutTally tally;
    for (std::size_t tree = 0; tree < draws.rows(); ++tree) tally.add(draws(tree, node));
    // Independent draws would miss 100 by 9, typically.
    EXPECT_THAT(tally.counts, Each(AllOf(Ge(95), Le(105)))) << "node " << node;
  }
}

}  // namespace
}  // namespace lpexplain::test
