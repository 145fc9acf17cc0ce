// The shortcuts for large jobs, and what keeps a small one honest.

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <set>

#include "cpu/cpu_backend.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "model/scores.hpp"
#include "model/tiles.hpp"
#include "runtime/random.hpp"
#include "stages/score/score.hpp"
#include "tasks/explain/job_size.hpp"

namespace lpexplain {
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

TEST(Screening, KeepsThePairsOfHiddenGroupsAndFewOthers) {
  const PlantedTable planted = generate({.sizes = {30, 20, 10}, .rows = 1000, .features = 70});
  const RowSample sample = sample_rows(ArrayTable(planted.values), planted.outliers.rows, 0, {});
  const auto backend = cpu::make_backend();
  const Context context;
  const OrdinaryModel model(sample, count_to<ColumnNumber>(70));
  const std::vector<FeaturePair> kept =
      score_outliers({*backend, context}, {.score = {.trees = 1}}, model, sample, count_to(60))
          .percentiles.pairs;
  EXPECT_THAT(kept, testing::IsSupersetOf(planted.pairs));
  EXPECT_LT(kept.size(), all_pairs(70).size() / 2);
}

TEST(Screening, StartsPastFiveHundredColumnsUnlessExact) {
  const Options defaults, exact{.match = {.exact = true}};
  EXPECT_FALSE((JobSize{defaults, 10'000, 500, 100}.screens()));
  EXPECT_TRUE((JobSize{defaults, 10'000, 501, 100}.screens()));
  EXPECT_FALSE((JobSize{exact, 10'000, 2000, 100}.screens()));
}

TEST(Tiles, RankPairsAsTheWholeMatrixDoes) {
  // Few distinct values and trees, so that many scores tie. Three blocks, the last of one feature.
  RandomStream random(2, Purpose::generated_table, 0);
  Matrix<float> cells(2 * tile_features + 1, 24);
  for (float& cell : cells.cells()) cell = static_cast<float>(random.below(3));
  cells(70, 3) = NAN;
  const auto backend = cpu::make_backend();
  const Context context;
  const Engine engine{*backend, context};
  const ForestOptions options{.trees = 1, .sample = 16};
  const auto matrix = score_pairs(engine, options, cells, cells);
  const Scores whole(engine, matrix, 5);

  BestPairs best(cells.columns(), 5);
  std::size_t seen = 0;
  score_in_tiles({engine, options, cells}, cells, {context, ""},
                 [&](std::span<const FeaturePair> pairs, View<const float> scores) {
                   best.consider({engine, scores, 5}, pairs);
                   seen += pairs.size();
                 });
  const std::vector<FeaturePair> pairs = all_pairs(cells.rows());
  EXPECT_EQ(seen, pairs.size());
  for (std::size_t row = 0; row < cells.columns(); ++row) {
    for (std::size_t rank = 0; rank < 5; ++rank) {
      EXPECT_EQ(best.of(row)[rank].pair, pairs[whole.top_pairs()(row, rank)]);
      EXPECT_EQ(best.of(row)[rank].score, whole.top_scores()(row, rank));
    }
  }
}

TEST(JobSize, RefusesWhatCannotFitAndSaysWhatToChange) {
  const Options exact{.match = {.exact = true}};
  const JobSize size{exact, 20'000'000, 30, 5'000'000};
  EXPECT_THAT(
      [&] { size.require_memory_on(*cpu::make_backend()); },
      testing::ThrowsMessage<InputError>(testing::ContainsRegex("would need [0-9.]+ GB.*exact")));
}

TEST(JobSize, AndTilesGoByWhatIsLeftOfTheProcessLimit) {
  const auto backend = cpu::make_backend();
  const Context context;
  const Engine engine{*backend, context};
  const Options defaults;
  const JobSize size{defaults, 1'000'000, 100, 10'000};
  EXPECT_NO_THROW(size.require_memory_on(*backend));

  constexpr std::size_t left = 200'000'000;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit before{};
  getrlimit(RLIMIT_AS, &before);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + left, before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
  EXPECT_THROW(size.require_memory_on(*backend), InputError);
  EXPECT_NEAR(static_cast<double>(engine.room_for(left)), left / 4.0, left / 40.0);
  setrlimit(RLIMIT_AS, &before);
}

TEST(Sampling, PlacesOutliersThatWereNotMatched) {
  const PlantedTable planted = generate({Fault::marginal, {4000, 900, 12}, 9000, 6});
  const Explanation found = explain(ArrayTable(planted.values), planted.outliers,
                                    {.score = {.trees = 20}, .keep_arrays = true});
  EXPECT_EQ(found.arrays->matched.size(), 4096U);
  ASSERT_EQ(found.groups.size(), 3U);
  for (std::size_t k = 0; k < found.outliers.size(); ++k)
    ASSERT_EQ(found.outliers[k].group, planted.groups[k]);
}

TEST(Plots, PassOverTwoColumnsThatAreOneCurve) {
  // Column 1 is column 0 through a curve, rounded. The outliers lie on it, at its top.
  RandomStream random(1, Purpose::generated_table, 0);
  Matrix<double> cells(2000, 4);
  Outliers outliers;
  for (std::size_t row = 0; row < cells.rows(); ++row) {
    for (double& cell : cells.row(row)) cell = random.unit() + random.unit() + random.unit();
    if (row < 40) {
      cells(row, 0) += 3;
      outliers.rows.push_back(static_cast<RowNumber>(row));
    }
    cells(row, 1) = std::round(200 * cells(row, 0) * cells(row, 0));
  }
  const Explanation found = explain(ArrayTable(cells), outliers);
  const FeaturePair curve{0, 1};
  EXPECT_EQ(found.outliers[0].best_pair, curve);
  for (const Plot& plot : found.groups.at(0).plots) EXPECT_NE(plot.features, curve);
}

}  // namespace
}  // namespace lpexplain
