#include "stages/judge/judge.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <string>

#include "lpexplain/stages.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

/// With the row that is judged they make 200, so that each is worth half a percent.
constexpr std::size_t control_total = 199;

/// The score that exactly so many controls reach, in pair 0 and in pair 1.
float reached_by(std::size_t controls) { return 0.5F - 0.001F * static_cast<float>(controls); }

/// Outliers that are all alike. Their scores in the other pairs are low.
struct Suspects {
  std::size_t count;
  float score;
  std::int32_t group = 0;
  std::int32_t pair = 0;
  Place place;  ///< In pair 0. By default their place says nothing.
};

/// The controls climb pair 0 and pair 1 in opposite orders.
struct Trial {
  std::vector<Suspects> suspects;
  std::vector<Indices> plots = {{0}};
  /// Controls that outscore everyone in pair 2. With 40, no outlier is clear alone.
  std::size_t lucky = 40;
  std::size_t features = 3;
  Place top_controls_place;  ///< Of the 19 controls that score highest in pair 0.

  [[nodiscard]] stages::PairScores scores() const {
    std::vector<EqualRows<float>> rows, controls, places;
    const auto add = [&](std::vector<EqualRows<float>>& to, std::size_t count, Place place) {
      places.push_back({count, {place.x, place.y}});
      places.back().cells.resize(features, NAN);
      to.push_back({count, std::vector(pair_count(features), 0.1F)});
      return std::span(to.back().cells);
    };
    for (const Suspects& each : suspects) add(rows, each.count, each.place)[each.pair] = each.score;
    for (std::size_t k = 0; k < control_total; ++k) {
      const std::span<float> cells = add(controls, 1, k < 19 ? top_controls_place : Place());
      cells[0] = reached_by(k + 1);
      cells[1] = reached_by(control_total - k);
      if (k < lucky) cells[2] = 0.99F;
    }
    return {.unscaled = repeated(rows),
            .controls = repeated(controls),
            .percentiles = transpose(repeated(places))};
  }

  [[nodiscard]] Grouping groups() const {
    Grouping grouping{{}, plots.size()};
    for (const Suspects& each : suspects) {
      grouping.labels.insert(grouping.labels.end(), each.count, each.group);
    }
    return grouping;
  }

  /// Each outlier is a witness of its own.
  [[nodiscard]] Verdicts verdicts() const {
    const stages::PairScores all = scores();
    const std::size_t outliers = all.unscaled.rows();
    const HandScores ranked(all.unscaled);
    const Percentiles percentiles{all.percentiles, outliers, all_pairs(features)};
    return judge_groups({*ranked, Controls(all.controls), percentiles, count_to(outliers)},
                        groups(), plots);
  }

  [[nodiscard]] bool last_is_clear() const { return verdicts().of_outliers.back().value().clear; }
};

TEST(Judge, RarityIsTheShareOfControlsThatScoreAsHighInThePlotShown) {
  const Verdicts found =
      Trial{{{1, 0.9F}, {1, reached_by(9)}, {1, reached_by(99), 0, 1}}, {{0, 1}}}.verdicts();
  EXPECT_DOUBLE_EQ(found.of_outliers[0].value().rarity, 0.005);
  EXPECT_DOUBLE_EQ(found.of_outliers[1].value().rarity, 0.05);
  EXPECT_DOUBLE_EQ(found.of_outliers[2].value().rarity, 0.5);
}

TEST(Judge, AloneARowMustBeatAllButFivePercentOfControlsInTheirOwnBestPairs) {
  EXPECT_TRUE((Trial{.suspects = {{1, 0.9F}}, .lucky = 9}.last_is_clear()));
  EXPECT_FALSE((Trial{.suspects = {{1, 0.9F}}, .lucky = 10}.last_is_clear()));
}

// Two outliers both fall among the 4 top controls with a chance of 15 in 20,100.
TEST(Judge, ACrowdMustBeBeyondChanceAtOnePercentOverAllPairs) {
  EXPECT_TRUE((Trial{.suspects = {{2, 0.9F}}, .features = 5}.last_is_clear()));
  EXPECT_FALSE((Trial{.suspects = {{2, 0.9F}}, .features = 6}.last_is_clear()));
}

TEST(Judge, AFewHighScoresAmongManyOutliersAreNoCrowd) {
  EXPECT_FALSE((Trial{{{100, 0.2F}, {2, 0.9F}}}.last_is_clear()));
}

TEST(Judge, OutliersThatThePlotCannotDrawDoNotThinItsCrowd) {
  EXPECT_TRUE((Trial{{{100, unscored}, {2, 0.9F}}}.last_is_clear()));
}

TEST(Judge, ACrowdCountsOnlyInTheGroupsFirstPlot) {
  EXPECT_TRUE((Trial{{{20, 0.9F}}, {{0, 1}}}.last_is_clear()));
  EXPECT_FALSE((Trial{{{20, 0.9F}}, {{1, 0}}}.last_is_clear()));
}

TEST(Judge, CopiesOfARowAreNoCrowd) {
  const auto is_clear = [](const Trial& trial) -> bool {
    return stages::judge(trial.scores(), trial.groups().labels, {.pairs = trial.plots}).clear.at(0);
  };
  EXPECT_FALSE(is_clear({{{20, 0.9F}}}));
  EXPECT_TRUE(is_clear({{{1, 0.9F}, {1, 0.8F}}}));
}

TEST(Judge, InACrowdARowMustBeatAllButFourPercentOfControls) {
  EXPECT_TRUE((Trial{{{20, 0.9F}, {1, reached_by(7)}}}.last_is_clear()));
  EXPECT_FALSE((Trial{{{20, 0.9F}, {1, reached_by(8)}}}.last_is_clear()));
}

TEST(Judge, ControlsMayJoinWhicheverCrowdSuitsThem) {
  const auto beside_another_crowd = [](std::size_t reaching) {
    return Trial{{{20, 0.9F, 1, 1}, {20, 0.9F}, {1, reached_by(reaching)}}, {{0}, {1}}}
        .last_is_clear();
  };
  EXPECT_TRUE(beside_another_crowd(3));
  EXPECT_FALSE(beside_another_crowd(4));
}

constexpr Place crowd_place{0.9F, 0.1F};

Trial beside_the_crowd(std::size_t reaching, Place place) {
  return {{{20, 0.9F, 0, 0, crowd_place}, {1, reached_by(reaching), 0, 0, place}}};
}

TEST(Judge, LyingWithTheCrowdCountsForRowsInTheTopTenth) {
  EXPECT_TRUE(beside_the_crowd(15, crowd_place).last_is_clear());
  EXPECT_FALSE(beside_the_crowd(15, {0.1F, 0.9F}).last_is_clear());
  EXPECT_FALSE(beside_the_crowd(25, crowd_place).last_is_clear());
}

TEST(Judge, LyingWithTheCrowdCountsForControlsToo) {
  Trial trial = beside_the_crowd(8, crowd_place);
  EXPECT_TRUE(trial.last_is_clear());
  trial.top_controls_place = crowd_place;
  EXPECT_FALSE(trial.last_is_clear());
}

TEST(Judge, AGroupIsClearIfHalfOfItIs) {
  const Trial trial{{{10, 0.9F}, {10, 0.2F}, {10, 0.9F, 1}, {11, 0.2F, 1}}, {{0}, {0}}};
  EXPECT_THAT(trial.verdicts().clear_groups, testing::ElementsAre(true, false));
}

TEST(Judge, GivesNoVerdictOnARowThatNoPlotDraws) {
  const Verdicts found = Trial{{{20, 0.9F}, {1, unscored}, {1, 0.9F, no_group}}}.verdicts();
  EXPECT_TRUE(found.of_outliers[19]);
  EXPECT_FALSE(found.of_outliers[20]);
  EXPECT_FALSE(found.of_outliers[21]);
}

TEST(Judge, GivesNoVerdictWithoutControls) {
  const HandScores scores(rows_of({{0.9F}, {0.8F}}));
  const Percentiles percentiles{Matrix<float>(2, 2), 2, all_pairs(2)};
  const Verdicts found = judge_groups({*scores, Controls(Matrix<float>(0, 1)), percentiles, {0, 1}},
                                      {{0, 0}, 1}, {{0}});
  EXPECT_FALSE(found.of_outliers.at(0) || found.of_outliers.at(1));
  EXPECT_THAT(found.clear_groups, testing::ElementsAre(false));
}

}  // namespace
}  // namespace lpexplain::test
