#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "lpexplain/error.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {
namespace {

using testing::ElementsAre;

TEST(ArrayTable, ReadsAColumnMajorArray) {
  const std::vector<double> cells{1, 2, 3, 10, 20, 30};
  const ArrayTable table(
      {.data = cells.data(), .rows = 3, .columns = 2, .row_step = 1, .column_step = 3});
  const std::vector<RowNumber> rows{0, 2};
  const Matrix<double> values = table.fetch({}, rows);
  EXPECT_THAT(values.cells(), ElementsAre(1, 10, 3, 30));
  EXPECT_THAT(table.info().features, ElementsAre("x0", "x1"));
}

TEST(ArrayTable, ScanAndFetchAgreeAcrossBatches) {
  Matrix<double> cells(200'001, 3);
  std::iota(cells.cells().begin(), cells.cells().end(), 0.0);
  const ArrayTable table(cells);
  const std::vector<RowNumber> rows{0, 87'380, 87'381, 200'000};
  EXPECT_EQ(table.Table::fetch({}, rows), table.fetch({}, rows));
}

TEST(ArrayTable, InfinityIsMissing) {
  const Matrix<double> cells(1, 1, std::numeric_limits<double>::infinity());
  const std::vector<RowNumber> rows{0};
  EXPECT_TRUE(std::isnan(ArrayTable(cells).fetch({}, rows)(0, 0)));
}

TEST(ArrayTable, RefusesWrongOrRepeatedNames) {
  const Matrix<double> cells(1, 2);
  EXPECT_THROW(ArrayTable(cells, {"a"}), InputError);
  EXPECT_THROW(ArrayTable(cells, {"a", "a"}), InputError);
}

}  // namespace
}  // namespace lpexplain
