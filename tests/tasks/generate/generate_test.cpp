#include "lpexplain/generate.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "lpexplain/error.hpp"

namespace lpexplain {
namespace {

// The table with each column in standard deviations from the ordinary rows' mean.
Matrix<double> standardised(const PlantedTable& planted) {
  Matrix<double> values = planted.values;
  const auto count = static_cast<double>(values.rows() - planted.groups.size());
  for (std::size_t column = 0; column < values.columns(); ++column) {
    double mean = 0;
    double mean_square = 0;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      if (std::ranges::binary_search(planted.outliers.rows, RowNumber(row))) continue;
      mean += values(row, column) / count;
      mean_square += values(row, column) * values(row, column) / count;
    }
    for (std::size_t row = 0; row < values.rows(); ++row) {
      values(row, column) = (values(row, column) - mean) / std::sqrt(mean_square - mean * mean);
    }
  }
  return values;
}

// For each outlier, the share of rows outside its group within 0.25 of it in its group's pair.
std::vector<double> crowding(const PlantedTable& planted, const Matrix<double>& values) {
  std::vector<std::size_t> group_of_row(values.rows(), planted.pairs.size());
  for (std::size_t k = 0; k < planted.groups.size(); ++k) {
    group_of_row[planted.outliers.rows[k]] = planted.groups[k];
  }
  std::vector<double> shares;
  for (const RowNumber outlier : planted.outliers.rows) {
    const auto [x, y] = planted.pairs[group_of_row[outlier]];
    double near = 0;
    for (std::size_t row = 0; row < values.rows(); ++row) {
      const double distance =
          std::hypot(values(row, x) - values(outlier, x), values(row, y) - values(outlier, y));
      near += group_of_row[row] != group_of_row[outlier] && distance < 0.25 ? 1 : 0;
    }
    shares.push_back(near / static_cast<double>(values.rows()));
  }
  return shares;
}

TEST(Generate, TheTruthFitsTheOptions) {
  const PlantedTable planted = generate({.sizes = {7, 1, 3}, .rows = 20, .features = 7});
  EXPECT_EQ(planted.values.rows(), 20);
  EXPECT_EQ(planted.values.columns(), 7);
  EXPECT_THAT(planted.values.cells(), testing::Each(testing::Ne(0)));
  EXPECT_THAT(planted.groups, testing::UnorderedElementsAre(0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 2));
  const std::set rows(planted.outliers.rows.begin(), planted.outliers.rows.end());
  EXPECT_THAT(planted.outliers.rows, testing::ElementsAreArray(rows));
  std::set<std::size_t> columns;
  for (const FeaturePair pair : planted.pairs) {
    EXPECT_LT(pair.first, pair.second);
    columns.insert({pair.first, pair.second});
  }
  EXPECT_EQ(columns.size(), 6);
}

TEST(Generate, DependsOnTheSeedAndNotOnThreads) {
  const GenerateOptions options{.sizes = {5}, .rows = 70'000, .features = 2};
  const Matrix<double> values = generate(options, {.threads = 1}).values;
  EXPECT_TRUE(values == generate(options, {.threads = 16}).values);
  GenerateOptions reseeded = options;
  reseeded.seed = 1;
  EXPECT_FALSE(values == generate(reseeded).values);
}

TEST(Generate, MarginalGroupsAreFourDeviationsHighInBothColumns) {
  const PlantedTable planted = generate({.kind = Fault::marginal});
  const Matrix<double> values = standardised(planted);
  Matrix<double> means(planted.pairs.size(), 2);
  for (std::size_t k = 0; k < planted.groups.size(); ++k) {
    const std::size_t group = planted.groups[k];
    means(group, 0) += values(planted.outliers.rows[k], planted.pairs[group].first) / 40;
    means(group, 1) += values(planted.outliers.rows[k], planted.pairs[group].second) / 40;
  }
  EXPECT_THAT(means.cells(), testing::Each(testing::DoubleNear(4, 0.3)));
}

TEST(Generate, HiddenGroupsAreOrdinaryInEachColumnAndAloneInTheirPair) {
  const PlantedTable planted = generate({.kind = Fault::hidden});
  const Matrix<double> values = standardised(planted);
  for (std::size_t k = 0; k < planted.groups.size(); ++k) {
    const auto [x, y] = planted.pairs[planted.groups[k]];
    EXPECT_LT(std::abs(values(planted.outliers.rows[k], x)), 2.2);
    EXPECT_LT(std::abs(values(planted.outliers.rows[k], y)), 2.2);
  }
  // An ordinary row has about 5% of the others so near.
  EXPECT_THAT(crowding(planted, values), testing::Each(testing::Lt(0.005)));
}

TEST(Generate, RefusesGroupsThatDoNotFit) {
  EXPECT_THROW(generate({.sizes = {1, 1}, .features = 3}), InputError);
  EXPECT_THROW(generate({.sizes = {6, 5}, .rows = 10}), InputError);
}

}  // namespace
}  // namespace lpexplain
