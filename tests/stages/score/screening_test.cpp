#include <gmock/gmock.h>

#include "lpexplain/generate.hpp"
#include "model/pair_votes.hpp"
#include "runtime/host_engine.hpp"
#include "stages/score/score.hpp"

namespace lpexplain::test {
namespace {

using testing::IsSupersetOf;

struct WideTable {
  explicit WideTable(PlantedTable table) : planted(std::move(table)) {}

  /// With one tree for a whole forest, as only the choice of pairs is tested.
  [[nodiscard]] std::vector<FeaturePair> kept() const {
    return score_outliers(host_engine(), {.score = {.trees = 1}}, model, sample, true)
        .percentiles.pairs;
  }

  PlantedTable planted;
  RowSample sample = sample_rows(ArrayTable(planted.values), planted.outliers.rows, 0, {});
  OrdinaryModel model{sample, count_to<ColumnNumber>(planted.values.columns())};
};

TEST(Screening, KeepsThePairsOfHiddenGroupsAndFewOthers) {
  const WideTable table(generate({.sizes = {30, 20, 10}, .rows = 1000, .features = 70}));
  const std::vector<FeaturePair> kept = table.kept();
  EXPECT_THAT(kept, IsSupersetOf(table.planted.pairs));
  EXPECT_LT(kept.size(), all_pairs(70).size() / 8);
}

TEST(Screening, KeepsThePairOfASmallGroupBesideLargeOnes) {
  const WideTable table(generate({.sizes = {2000, 1000, 12}, .rows = 12'000, .features = 40}));
  EXPECT_THAT(table.kept(), IsSupersetOf(table.planted.pairs));
}

TEST(Screening, KeepsThePairOfOneRowThatBreaksALine) {
  PlantedTable planted = generate({.sizes = {40}, .rows = 1000, .features = 40});
  Matrix<double>& values = planted.values;
  const FeaturePair taken = planted.pairs[0];
  std::vector<std::size_t> free = count_to<std::size_t>(4);
  std::erase_if(free, [&](std::size_t k) { return k == taken.first || k == taken.second; });
  for (std::size_t row = 0; row < values.rows(); ++row) {
    values(row, free[0]) = static_cast<double>(row * 37 % 1000);
    values(row, free[1]) = values(row, free[0]) + static_cast<double>(row % 23);
  }
  const RowNumber lone = planted.outliers.rows[0];
  values(lone, free[0]) = 100;
  values(lone, free[1]) = 900;
  values(lone, taken.first) = values(lone, taken.second) = NAN;
  EXPECT_THAT(WideTable(planted).kept(), testing::Contains(FeaturePair{free[0], free[1]}));
}

TEST(Screening, CountsAloneRankTheHolesFirst) {
  const WideTable table(generate({.sizes = {30, 30}, .rows = 2000, .features = 40}));
  const Matrix<float> outliers = table.model.scaled({{table.sample.outliers}});
  EXPECT_THAT(crowding_of_cells(table.model, outliers, count_to(60)).best(2),
              testing::UnorderedElementsAreArray(table.planted.pairs));
}

TEST(Screening, ARowVotesForItsTwoFurthestValues) {
  Matrix<float> percentiles(4, 2, 0.5F);
  percentiles(0, 0) = NAN;
  percentiles(1, 0) = 0.01F;
  percentiles(2, 0) = 0.8F;
  percentiles(3, 0) = 0.9F;
  EXPECT_THAT(votes_for_extremes(percentiles, 1).best(1), testing::ElementsAre(FeaturePair{1, 3}));
}

}  // namespace
}  // namespace lpexplain::test
