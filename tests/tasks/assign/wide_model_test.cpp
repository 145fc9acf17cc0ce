// Models with more pairs than one tile holds.

#include <gmock/gmock.h>

#include "base/lists.hpp"
#include "lpexplain/assign.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"

namespace lpexplain::test {
namespace {

/// Two groups of 20 in 70 columns. The model has seen the first only.
class WideModel : public testing::Test {
 protected:
  WideModel() {
    Matrix<double> seen = planted.values;
    Outliers outliers;
    for (std::size_t k = 0; k < planted.groups.size(); ++k) {
      const RowNumber row = planted.outliers.rows[k];
      if (planted.groups[k] == 0) {
        outliers.rows.push_back(row);
      } else {
        std::ranges::fill(seen.row(row), NAN);
      }
    }
    model = make_model(explain(ArrayTable(seen), outliers,
                               {.method = Method::lookout, .score = {.trees = 16, .sample = 64}}));
  }

  [[nodiscard]] std::vector<Assignment> assigned(const std::vector<RowNumber>& rows) const {
    const Matrix<double> values = pick_rows(planted.values, rows);
    return assign(model, ArrayTable(values));
  }

  PlantedTable planted = generate({Fault::marginal, {20, 20}, 400, 70});
  ExplanationModel model;
};

auto outcome(const Assignment& row) {
  return std::tuple(row.status, row.best_pair, row.shown_pair, row.score, row.rarity);
}

TEST_F(WideModel, ScreeningFilesOddRowsAsTheFullSearchDoes) {
  const std::vector<Assignment> searched = assigned(planted.outliers.rows);
  model.screens = true;
  const std::vector<Assignment> screened = assigned(planted.outliers.rows);
  for (std::size_t k = 0; k < searched.size(); ++k) {
    EXPECT_EQ(searched[k].status, planted.groups[k] == 0 ? RowStatus::known : RowStatus::novel);
    EXPECT_EQ(outcome(screened[k]), outcome(searched[k])) << k;
  }
}

TEST_F(WideModel, AScreenedRowDoesNotDependOnTheOthers) {
  model.screens = true;
  const std::vector<Assignment> among_many = assigned(count_to<RowNumber>(200));
  const std::vector<Assignment> among_few = assigned(count_from<RowNumber>(120, 140));
  for (std::size_t k = 0; k < among_few.size(); ++k) {
    EXPECT_EQ(outcome(among_few[k]), outcome(among_many[120 + k])) << k;
  }
}

TEST(WiderModel, ScreensPastFiveHundredColumnsUnlessExactAndSavesThat) {
  const auto screens = [](std::size_t features, bool exact) {
    const PlantedTable planted = generate({Fault::marginal, {1}, 50, features});
    const Explanation none = explain(ArrayTable(planted.values), {}, {.match = {.exact = exact}});
    return ExplanationModel::from_json(make_model(none).to_json()).screens;
  };
  EXPECT_FALSE(screens(500, false));
  EXPECT_TRUE(screens(501, false));
  EXPECT_FALSE(screens(501, true));
}

TEST(WiderModel, LearnsItsGroupsFromScreenedPairs) {
  const PlantedTable planted = generate({Fault::marginal, {3}, 60, 501});
  Explanation explanation =
      explain(ArrayTable(planted.values), {}, {.score = {.trees = 20, .sample = 8}});
  // As if explained, which would screen every pair once more.
  explanation.outlier_values = pick_rows(planted.values, planted.outliers.rows);
  explanation.outliers.resize(3);
  explanation.groups.resize(1);
  for (std::size_t row = 0; row < 3; ++row)
    explanation.outlier_values(row, 7) = explanation.outlier_values(row, 499) = 1e6;
  EXPECT_THAT(make_model(explanation).classifier.to_json(), testing::HasSubstr("\"7:499\""));
}

}  // namespace
}  // namespace lpexplain::test
