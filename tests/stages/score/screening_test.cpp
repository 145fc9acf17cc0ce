#include <gmock/gmock.h>

#include "lpexplain/generate.hpp"
#include "runtime/host_engine.hpp"
#include "stages/score/score.hpp"

namespace lpexplain::test {
namespace {

TEST(Screening, KeepsThePairsOfHiddenGroupsAndFewOthers) {
  const PlantedTable planted = generate({.sizes = {30, 20, 10}, .rows = 1000, .features = 70});
  const RowSample sample = sample_rows(ArrayTable(planted.values), planted.outliers.rows, 0, {});
  const OrdinaryModel model(sample, count_to<ColumnNumber>(70));
  const std::vector<FeaturePair> kept =
      score_outliers(host_engine(), {.score = {.trees = 1}}, model, sample, count_to(60))
          .percentiles.pairs;
  EXPECT_THAT(kept, testing::IsSupersetOf(planted.pairs));
  EXPECT_LT(kept.size(), all_pairs(70).size() / 2);
}

}  // namespace
}  // namespace lpexplain::test
