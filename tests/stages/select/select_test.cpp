#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "lpexplain/stages.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

using PlotLists = std::vector<Indices>;

stages::Plots select_for_one_group(const Matrix<float>& scores, const Options& options) {
  return stages::select(scores, stages::Labels(scores.rows()), options);
}

/// Two groups of 10, with these scores in each pair.
stages::Plots select_for_two_groups(const std::vector<float>& first,
                                    const std::vector<float>& second, const Options& options) {
  stages::Labels labels(20);
  std::fill(labels.begin() + 10, labels.end(), 1);
  return stages::select(repeated({{10, first}, {10, second}}), labels, options);
}

// One plot for both groups costs √2, and one each costs 2.
TEST(Select, ASmallBudgetMakesGroupsShareAPlotAndTheDefaultFreesThem) {
  const auto under = [](std::optional<double> lambda) {
    return select_for_two_groups({1, 0, 0.9F}, {0, 1, 0.9F},
                                 {.select = {.plots = 1, .lambda = lambda}});
  };
  const stages::Plots shared = under(1), freed = under({});
  EXPECT_EQ(shared.pairs, (PlotLists{{2}, {2}}));
  EXPECT_NEAR(shared.objective, 18 / std::numbers::sqrt2, 0.0005 * 13);
  EXPECT_EQ(freed.pairs, (PlotLists{{0}, {1}}));
  EXPECT_NEAR(freed.objective, 20, 0.0005 * 20);
}

// The unit vector that gains the most points along theta.
TEST(Select, ThetaSharesTheBudgetAmongTheGroups) {
  const stages::Plots found =
      select_for_two_groups({1}, {1}, {.select = {.lambda = 1, .theta = {3, 4}}});
  EXPECT_NEAR(found.objective, 50, 0.0005 * 50);
  EXPECT_NEAR(found.weights(0, 0), 0.6, 0.03);
  EXPECT_NEAR(found.weights(0, 1), 0.8, 0.03);
}

TEST(Select, AGroupWithNoWeightStillGetsItsOwnBestPair) {
  const stages::Plots found =
      select_for_two_groups({1, 0.5}, {0.5, 1}, {.select = {.lambda = 1, .theta = {1, 0}}});
  EXPECT_EQ(found.weights(1, 1), 0);
  EXPECT_EQ(found.pairs, (PlotLists{{0}, {1}}));
}

TEST(Select, EachPlotAddsTheMostToThoseBeforeItWhileAnyAdds) {
  // Pair 1 has the second highest total, and shows nothing that pair 0 does not.
  const Matrix<float> scores = repeated({{8, {1, 0.9F, 0.1F, 0.1F}}, {2, {0.2F, 0.2F, 0.9F, 0.5}}});
  for (const Method method : {Method::refined, Method::lookout}) {
    EXPECT_EQ(select_for_one_group(scores, {.method = method}).pairs, (PlotLists{{0, 2}}));
    EXPECT_EQ(select_for_one_group(scores, {.method = method, .select = {.plots = 1}}).pairs,
              PlotLists{{0}});
  }
}

TEST(Select, TheGroupsOwnBestPairNeedsNoWeightUnderTheDefaultBudget) {
  // Pair 2 is the best single plot, but two units of weight do better on the other two.
  const Matrix<float> scores = repeated({{6, {1, 0, 0.7F}}, {4, {0, 1, 0.7F}}});
  EXPECT_EQ(select_for_one_group(scores, {.select = {.plots = 2}}).pairs, (PlotLists{{2, 0}}));
  EXPECT_EQ(select_for_one_group(scores, {.select = {.plots = 2, .lambda = 2}}).pairs,
            (PlotLists{{0, 1}}));
}

TEST(Select, APlotMustDrawMostOfItsGroup) {
  const auto drawing = [](std::size_t rows) {
    return select_for_one_group(repeated({{rows, {1, 0.3F}}, {10 - rows, {NAN, 0.3F}}}), {}).pairs;
  };
  EXPECT_EQ(drawing(5), PlotLists{{1}});
  EXPECT_EQ(drawing(6), (PlotLists{{0, 1}}));
}

TEST(Select, ThePublishedOrderIsByWeightAndNotByGain) {
  // The groups share pair 1, and the little that is left goes to pair 0.
  const auto first_plots = [](Method method) {
    const Options options{.method = method, .select = {.lambda = std::numbers::sqrt2 + 0.2}};
    return select_for_two_groups({1, 0.9F}, {0, 0.9F}, options).pairs.at(0);
  };
  EXPECT_EQ(first_plots(Method::paper), (Indices{1, 0}));
  EXPECT_EQ(first_plots(Method::refined), Indices{0});
}

}  // namespace
}  // namespace lpexplain::test
