#include "model/scores.hpp"

#include <gmock/gmock.h>

#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

TEST(Pairs, GoByTheirFirstFeatureAndThenTheirSecond) {
  EXPECT_EQ(all_pairs(4),
            (std::vector<FeaturePair>{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}));
}

TEST(Grouping, RenumbersItsGroupsAndLeavesTheUngroupedAlone) {
  const Grouping groups = Grouping::compact({5, no_group, 2, 5, 9});
  EXPECT_EQ(groups.labels, (Indices{1, no_group, 0, 1, 2}));
  EXPECT_THAT(groups.sizes(), testing::ElementsAre(1, 2, 1));
  EXPECT_EQ(groups.members(), (std::vector<Indices>{{2}, {0, 3}, {4}}));
  EXPECT_EQ(groups.in_order({1, 2, 0}).labels, (Indices{0, no_group, 2, 0, 1}));
}

TEST(Scores, AnswerForEachGroupAndPair) {
  const HandScores scores(rows_of({{5, 2, 1}, {2, 4, 3}, {unscored, 1, 3}, {5, 5, 5}}), 2);
  const Grouping groups{{0, 0, 1, no_group}, 2};
  EXPECT_EQ(scores->top_pairs(), rows_of<std::int32_t>({{0, 1}, {1, 2}, {2, 1}, {0, 1}}));
  EXPECT_EQ(scores->totals(groups), rows_of({{1.25, 1, 0.5}, {0, 0, 0.5}}));
  EXPECT_EQ(scores->gains(groups, {4, 2, 2, 0}), rows_of({{0.25, 0.5, 0.25}, {0, 0, 0.25}}));
  EXPECT_EQ(scores->counts(groups, {2, 3, 1, 1}), rows_of({{1, 2, 1}, {0, 1, 1}}));
  EXPECT_EQ(scores->own_pairs(groups), (Indices{0, 2}));
}

TEST(Scores, ThatAreAllEqualAreAllTheBest) {
  EXPECT_EQ(HandScores(rows_of({{0.5, 0.5}}))->scaled(0.5), 1);
}

TEST(Scores, AGroupWithOnlyTheLowestScoreOwnsAPairThatDrawsIt) {
  EXPECT_EQ(HandScores(rows_of({{5, 2}, {unscored, 1}}))->own_pairs({{0, 1}, 2}), (Indices{0, 1}));
}

}  // namespace
}  // namespace lpexplain::test
