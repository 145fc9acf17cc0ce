#include "model/ordinary_model.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

constexpr std::size_t ladder_rows = 200;

/// Column 0 is constant, column 1 counts the rows, and column 2 is skewed in the same order.
RowSample ladder_sample() {
  RowSample sample{.outliers = rows_of<double>({{7, -50, 1e9}, {7, 49.5, NAN}, {7, 900, 0}}),
                   .ordinary = Matrix<double>(ladder_rows, 3, 7),
                   .sampled_outliers = {2}};
  for (std::size_t row = 0; row < ladder_rows; ++row) {
    sample.ordinary(row, 1) = static_cast<double>(row);
    sample.ordinary(row, 2) = std::exp(static_cast<double>(row) / 20);
  }
  return sample;
}

OrdinaryModel ladder_model(const OrdinaryOptions& options = {}) {
  return {ladder_sample(), std::vector<ColumnNumber>{1, 2}, options};
}

TEST(OrdinaryModel, PlacesRowsAmongTheOrdinaryOnesInTheColumnsItWasGiven) {
  const PlacedRows placed = ladder_model().place({{ladder_sample().outliers}});
  ASSERT_EQ(placed.percentiles.rows(), 2);
  EXPECT_THAT(placed.percentiles.row(0), testing::ElementsAre(0, 0.25, 1));
  EXPECT_THAT(placed.percentiles.row(1), testing::ElementsAre(1, testing::IsNan(), 0));
  EXPECT_THAT(placed.scaled(1, 1), testing::IsNan());
}

TEST(OrdinaryModel, ScalesLaterRowsAsItScaledItsOwn) {
  const RowSample sample = ladder_sample();
  const OrdinaryModel model = ladder_model();
  EXPECT_EQ(model.scaled({{sample.ordinary}}), model.training());
  EXPECT_EQ(model.place({{sample.ordinary}}).scaled, model.training());
  EXPECT_EQ(model.scaled(1, sample.ordinary(30, 2)), model.training()(1, 30));
}

TEST(OrdinaryModel, MeasuresFromTheMedianInOrdinaryRanges) {
  const OrdinaryModel model = ladder_model();
  EXPECT_NEAR(model.scaled(0, 100), 0, 0.01);
  EXPECT_NEAR(model.scaled(0, 100 + 196), 1, 0.02);
}

TEST(OrdinaryModel, EvensOutTheSkewedColumnAlone) {
  const Matrix<float> even = ladder_model().training();
  const Matrix<float> plain = ladder_model({.even_out = false}).training();
  EXPECT_THAT(even.row(0), testing::ElementsAreArray(plain.row(0)));
  EXPECT_LT(plain(1, 100) - plain(1, 0), 0.01);
  EXPECT_GT(even(1, 100) - even(1, 0), 0.1);
}

TEST(OrdinaryModel, TrainsOnTheSampledOutliersOnlyIfAskedAndNeverMeasuresThem) {
  EXPECT_EQ(ladder_model().training().columns(), ladder_rows);
  const OrdinaryModel model = ladder_model({.with_outliers = true});
  ASSERT_EQ(model.training().columns(), ladder_rows + 1);
  EXPECT_EQ(model.training()(0, ladder_rows), ladder_model().scaled(0, 900));
}

TEST(OrdinaryModel, KeepsControlsUnlessToldNotTo) {
  EXPECT_EQ(ladder_model().controls(), ladder_rows / 4);
  EXPECT_EQ(ladder_model({.keep_controls = false}).controls(), 0);
}

TEST(OrdinaryModel, WithoutSpreadsItOnlyShiftsAndStretches) {
  const RowSample sample = ladder_sample();
  const OrdinaryModel model = ladder_model({.measure_spreads = false});
  EXPECT_EQ(model.training(), scaled_columns(model.scales(), {{sample.ordinary}}));
  EXPECT_EQ(model.scaled({{sample.ordinary}}), model.training());
}

}  // namespace
}  // namespace lpexplain::test
