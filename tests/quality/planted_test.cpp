// How good the answers are on tables whose truth is known.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <set>
#include <string>

#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "quality/measures.hpp"
#include "quality/step_effects.hpp"

namespace lpexplain::test {
namespace {

using Planter = std::function<PlantedTable(std::uint64_t seed)>;

PlantedTable marginal(std::uint64_t seed) {
  return generate({.kind = Fault::marginal, .seed = seed});
}

PlantedTable hidden(std::uint64_t seed) { return generate({.seed = seed}); }

/// Each column becomes exp(2z).
PlantedTable skewed(std::uint64_t seed) {
  PlantedTable planted = hidden(seed);
  Matrix<double>& values = planted.values;
  const auto rows = static_cast<double>(values.rows());
  for (std::size_t column = 0; column < values.columns(); ++column) {
    double mean = 0;
    double squares = 0;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      mean += values(row, column) / rows;
      squares += values(row, column) * values(row, column) / rows;
    }
    const double deviation = std::sqrt(squares - mean * mean);
    for (std::size_t row = 0; row < values.rows(); ++row) {
      values(row, column) = std::exp(2 * (values(row, column) - mean) / deviation);
    }
  }
  return planted;
}

struct Shift {
  std::size_t column;
  double deviations;
};

/// A group of 60 for each shift, among independent normal columns.
Planter shifted(const std::vector<Shift>& shifts) {
  return [shifts](std::uint64_t seed) {
    PlantedTable planted{.values = Matrix<double>(3000, 10)};
    std::mt19937_64 random(seed);
    std::normal_distribution<double> normal;
    for (double& value : planted.values.cells()) value = normal(random);
    for (std::size_t row = 0; row < 60 * shifts.size(); ++row) {
      const auto [column, deviations] = shifts[row / 60];
      planted.values(row, column) = deviations + planted.values(row, column) / 2;
      planted.outliers.rows.push_back(row);
      planted.groups.push_back(row / 60);
    }
    return planted;
  };
}

Explanation explain_planted(const PlantedTable& planted, const Options& options) {
  return explain(ArrayTable(planted.values), planted.outliers, options);
}

void expect_groups(const Planter& plant, double least_index, Options options = {}) {
  double mean_index = 0;
  for (options.seed = 0; options.seed < seeds; ++options.seed) {
    const PlantedTable planted = plant(options.seed);
    const Explanation answer = explain_planted(planted, options);
    EXPECT_EQ(answer.groups.size(), std::ranges::max(planted.groups) + 1)
        << "seed " << options.seed;
    mean_index += adjusted_rand_index(planted.groups, groups_of(answer)) / seeds;
  }
  fmt::print("adjusted Rand index {:.3f}\n", mean_index);
  EXPECT_GE(mean_index, least_index);
}

TEST(RandIndex, OfWorkedExamples) {
  EXPECT_NEAR(adjusted_rand_index({0, 0, 1, 2}, {0, 0, 1, 1}), 4.0 / 7, 1e-12);
  EXPECT_DOUBLE_EQ(adjusted_rand_index({0, 0, 1, 1}, {0, 1, 0, 1}), -0.5);
}

TEST(Groups, FiveMarginal) { expect_groups(marginal, 0.98); }
TEST(Groups, FiveHidden) { expect_groups(hidden, 0.95); }
TEST(Groups, FiveHiddenInSkewedColumns) { expect_groups(skewed, 0.95); }
TEST(Groups, FiveHiddenByNeighbourDistance) {
  expect_groups(hidden, 0.98, {.scorer = Scorer::knn});
}

TEST(Groups, HiddenAndUnequal) {
  expect_groups(
      [](std::uint64_t seed) {
        return generate({.sizes = {300, 100, 30, 10}, .seed = seed});
      },
      0.95);
}

TEST(Groups, OneOddColumnIsOneGroup) { expect_groups(shifted({{0, 5}}), 0.99); }
TEST(Groups, TwoOddColumnsAreTwo) { expect_groups(shifted({{0, 5}, {1, 5}}), 0.95); }
TEST(Groups, HighAndLowInOneColumnAreTwo) { expect_groups(shifted({{0, 5}, {0, -5}}), 0.99); }

/// Rows 0, 1, ... are each far out in one column.
Explanation explain_strays(const std::vector<Shift>& shifts, const Options& options = {}) {
  PlantedTable planted = shifted({})(3);
  for (std::size_t row = 0; row < shifts.size(); ++row)
    planted.values(row, shifts[row].column) = shifts[row].deviations;
  for (RowNumber row = 0; row < static_cast<RowNumber>(shifts.size()); ++row)
    planted.outliers.rows.push_back(row);
  return explain_planted(planted, options);
}

TEST(Groups, UnrelatedFarValuesAreToldByTheirOwnColumnsAndNotByALaw) {
  const std::vector<Shift> shifts{{0, 9}, {1, 8}, {2, -10}, {4, 11}, {4, 7}};
  const Explanation answer = explain_strays(shifts);
  for (std::size_t row = 0; row < shifts.size(); ++row) {
    const Group& group = answer.groups[answer.outliers[row].group];
    EXPECT_EQ(group.size, shifts[row].column == 4 ? 2 : 1);
    EXPECT_THAT(group.reason.text,
                testing::StartsWith(fmt::format("x{} alone is {}", shifts[row].column,
                                                shifts[row].deviations > 0 ? "high" : "low")));
  }
}

TEST(Groups, FarValuesGetNoMoreGroupsThanAreAllowed) {
  const std::vector<Shift> shifts{{0, 9}, {1, 8}, {2, -10}, {4, 11}};
  EXPECT_LE(explain_strays(shifts, {.groups = {.most = 3}}).groups.size(), 3);
  EXPECT_EQ(explain_strays(shifts, {.groups = {.count = 1}}).groups.size(), 1);
}

TEST(Groups, UnrelatedFarValuesThatAreKeptTogetherAreSaidToShareNothing) {
  const Explanation answer =
      explain_strays({{0, 9}, {1, 8}, {2, -10}, {3, 9}, {4, -9}, {5, 8}}, {.groups = {.count = 1}});
  EXPECT_THAT(answer.groups[0].reason.text, testing::StartsWith("each row is odd in its own way"));
}

TEST(Groups, RowsThatAreFarInTwoColumnsStayTogether) {
  PlantedTable planted = shifted({})(3);
  for (RowNumber row = 0; row < 4; ++row) {
    planted.values(row, row % 2) = 9;
    planted.values(row, 1 - row % 2) = 4;
    planted.outliers.rows.push_back(row);
  }
  EXPECT_EQ(explain_planted(planted, {}).groups.size(), 1);
}

TEST(Groups, ALeakedLabelIsReportedAndChangesNothing) {
  const PlantedTable planted = marginal(0);
  const std::size_t leak = planted.values.columns();
  Matrix<double> leaky(planted.values.rows(), leak + 1);
  for (std::size_t row = 0; row < leaky.rows(); ++row) {
    std::ranges::copy(planted.values.row(row), leaky.row(row).begin());
  }
  for (const RowNumber row : planted.outliers.rows) leaky(row, leak) = 1;

  const Explanation answer = explain(ArrayTable(leaky), planted.outliers);
  ASSERT_EQ(answer.table.notes.size(), 1);
  EXPECT_EQ(answer.table.notes[0].level, Note::Level::warning);
  EXPECT_THAT(answer.table.notes[0].text, testing::HasSubstr("x16 alone marks 200 of the 200"));
  EXPECT_THAT(answer.features, testing::Not(testing::Contains("x16")));
  EXPECT_EQ(groups_of(answer), groups_of(explain_planted(planted, {})));
}

struct ClearShares {
  double planted = 0;
  double random = 0;
};

/// With 100 ordinary rows listed as outliers: alone, or beside the planted ones.
ClearShares clear_shares(const Planter& plant, bool alone) {
  constexpr std::size_t decoys = 100;
  ClearShares shares;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const PlantedTable planted = plant(seed);
    const auto& rows = planted.outliers.rows;
    const auto is_planted = [&](RowNumber row) { return std::ranges::binary_search(rows, row); };
    Outliers listed = alone ? Outliers{} : planted.outliers;
    for (RowNumber row = 0, left = decoys; left > 0; ++row) {
      if (is_planted(row)) continue;
      listed.rows.push_back(row);
      --left;
    }
    const Explanation answer = explain(ArrayTable(planted.values), listed, {.seed = seed});
    for (const Outlier& outlier : answer.outliers) {
      if (!outlier.clear.value()) continue;
      if (is_planted(outlier.row)) {
        shares.planted += 1 / static_cast<double>(seeds * rows.size());
      } else {
        shares.random += 1.0 / (seeds * decoys);
      }
    }
  }
  fmt::print("clear: {:.3f} of planted rows, {:.3f} of random ones\n", shares.planted,
             shares.random);
  return shares;
}

TEST(Verdicts, RandomRowsAloneAreSeldomClear) {
  EXPECT_LT(clear_shares(hidden, true).random, 0.07);
}

TEST(Verdicts, PlantedRowsAreClearAndRandomRowsBesideThemAreNot) {
  for (const auto plant : {marginal, hidden}) {
    const ClearShares shares = clear_shares(plant, false);
    EXPECT_GT(shares.planted, 0.9);
    EXPECT_LT(shares.random, 0.07);
  }
}

class LeavingOut : public testing::TestWithParam<const char*> {};

TEST_P(LeavingOut, StillShowsEachOutlierInItsPlantedColumns) {
  const PlantedTable planted =
      generate({.kind = Fault::marginal, .sizes = {30, 30, 30}, .rows = 2000, .features = 8});
  const Explanation answer = explain_planted(planted, {.without = {parse_step(GetParam())}});

  const Labels groups = groups_of(answer);
  ASSERT_EQ(groups.size(), planted.groups.size());
  for (std::size_t group = 0; group < answer.groups.size(); ++group) {
    EXPECT_EQ(answer.groups[group].size, std::ranges::count(groups, group));
    EXPECT_TRUE(answer.groups[group].clear.value());
  }
  std::size_t shown_right = 0;
  for (std::size_t k = 0; k < groups.size(); ++k) {
    shown_right += answer.outliers[k].shown_pair == planted.pairs[planted.groups[k]] ? 1 : 0;
  }
  EXPECT_GE(shown_right, 80);
}

TEST_P(LeavingOut, TakesAwayTheEffectOfThatStepAndOfNoOther) {
  const std::string name = GetParam();
  std::set<std::string> gone{name == "stories" ? "regroup" : name};
  // These two hold other steps.
  if (name == "cluster") gone.insert("embed");
  if (name == "refine") gone.insert({"regroup", "blocks"});
  EXPECT_EQ(steps_without_effect({.without = {parse_step(name)}}), gone);
}

TEST(LeavingNothingOut, EveryStepHasItsEffect) {
  EXPECT_THAT(steps_without_effect({}), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(EachStep, LeavingOut,
                         testing::Values("insertion", "warp", "sharpen", "embed", "cluster",
                                         "refine", "regroup", "stories", "weights", "contrast",
                                         "blocks"),
                         [](const auto& step) { return std::string(step.param); });

}  // namespace
}  // namespace lpexplain::test
