// Degenerate tables give a valid answer or a clear refusal, and units do not change the answer.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "cli/explain_run.hpp"

namespace lpexplain::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

PlantedTable marginal_table(std::vector<std::size_t> sizes, std::size_t features = 6) {
  return generate(
      {.kind = Fault::marginal, .sizes = std::move(sizes), .rows = 800, .features = features});
}

// The table with `value(row)` in one column, which may be a new last one.
template <class Value>
PlantedTable with_column(const PlantedTable& table, std::size_t changed, Value value) {
  PlantedTable result = table;
  result.values = {table.values.rows(), std::max(table.values.columns(), changed + 1)};
  for (std::size_t row = 0; row < table.values.rows(); ++row) {
    std::ranges::copy(table.values.row(row), result.values.row(row).begin());
    result.values(row, changed) = value(table.values.row(row));
  }
  return result;
}

json names(FeaturePair pair) {
  return json::array({fmt::format("x{}", pair.first), fmt::format("x{}", pair.second)});
}

void expect_one_group_in_its_planted_pair(const PlantedTable& table, const json& answer) {
  ASSERT_EQ(answer["groups"].size(), 1);
  EXPECT_EQ(answer["groups"][0]["plots"][0]["features"], names(table.pairs[0]));
}

void expect_refusal(const PlantedTable& table, const std::string& cause,
                    const Arguments& options = {}) {
  const CommandResult result = run_explain(table, options);
  EXPECT_EQ(result.status, 2) << result;
  EXPECT_THAT(result.err, HasSubstr(cause));
  EXPECT_EQ(result.out, "");
}

class EveryMethod : public testing::TestWithParam<std::string> {
 protected:
  static json answer_for(const PlantedTable& table) {
    return explain_json(table, {"--method", GetParam()});
  }
  static json plots_for(const PlantedTable& table) { return groups_and_plots(answer_for(table)); }
};

INSTANTIATE_TEST_SUITE_P(Awkward, EveryMethod, testing::Values("refined", "paper", "lookout"),
                         [](const auto& test) { return test.param; });

TEST_P(EveryMethod, OneTwoOrThreeOutliers) {
  for (const std::size_t count : {1, 2, 3}) {
    SCOPED_TRACE(count);
    const PlantedTable table = marginal_table({count});
    const json answer = answer_for(table);
    for (const json& outlier : answer["outliers"]) {
      EXPECT_EQ(outlier["best_pair"], names(table.pairs[0]));
    }
  }
}

TEST_P(EveryMethod, IdenticalOutliersAreOneGroup) {
  PlantedTable table = marginal_table({12});
  const std::vector<RowNumber>& rows = table.outliers.rows;
  for (std::size_t k = 1; k < rows.size(); ++k) {
    std::ranges::copy(table.values.row(rows[0]), table.values.row(rows[k]).begin());
  }
  expect_one_group_in_its_planted_pair(table, answer_for(table));
}

TEST_P(EveryMethod, TwoColumnsGiveOnePlot) {
  const PlantedTable table = marginal_table({12}, 2);
  const json answer = answer_for(table);
  expect_one_group_in_its_planted_pair(table, answer);
  EXPECT_EQ(answer["groups"][0]["plots"].size(), 1);
}

TEST_P(EveryMethod, ConstantAndCopiedColumnsAreListedAndChangeNothing) {
  const PlantedTable table = marginal_table({20, 12});
  const std::size_t odd = table.pairs[0].first;
  PlantedTable padded = with_column(table, 6, [](auto) { return 7.5; });
  padded = with_column(padded, 7, [&](auto row) { return row[odd]; });
  padded = with_column(padded, 8, [&](auto row) { return 32 - 1.8 * row[odd]; });
  const json answer = answer_for(padded);
  std::vector<std::string> skipped;
  for (const json& column : answer["skipped_columns"]) skipped.push_back(column["name"]);
  EXPECT_THAT(skipped, testing::IsSupersetOf({"x6", "x7", "x8"}));
  EXPECT_EQ(groups_and_plots(answer), plots_for(table));
}

TEST_P(EveryMethod, AColumnsScaleAndOffsetLeaveThePlots) {
  const PlantedTable table = marginal_table({20, 12});
  const json before = plots_for(table);
  for (const std::size_t odd : {table.pairs[0].first, table.pairs[1].second}) {
    EXPECT_EQ(plots_for(with_column(table, odd, [&](auto row) { return row[odd] * 1e-8; })),
              before);
    EXPECT_EQ(plots_for(with_column(table, odd, [&](auto row) { return row[odd] + 1.7e9; })),
              before);
  }
}

TEST(Awkward, OneHugeCellLeavesThePlots) {
  const PlantedTable table = marginal_table({20, 12});
  const json before = groups_and_plots(explain_json(table));
  const auto expect_same_plots = [&](RowNumber row, std::size_t column) {
    PlantedTable changed = table;
    changed.values(row, column) = 1e71;
    EXPECT_EQ(groups_and_plots(explain_json(changed)), before) << row << ", " << column;
  };
  for (RowNumber row = 0; row < 12; ++row) {
    if (!std::ranges::binary_search(table.outliers.rows, row)) expect_same_plots(row, row % 6);
  }
  // An outlier's huge cell in any other column would rightly be a new reason for it to be odd.
  expect_same_plots(table.outliers.rows[0], table.pairs[table.groups[0]].first);
}

TEST(Awkward, NoOutliersIsAPlainStatement) {
  const PlantedTable table = marginal_table({});
  const CommandResult result = run_explain(table);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::ContainsRegex("[Nn]o outliers"));
  EXPECT_EQ(explain_json(table)["groups"], json::array());
}

TEST(Awkward, OneColumnGetsItsRuleButNoPairs) {
  PlantedTable table = generate({.sizes = {}, .rows = 300, .features = 1});
  table.outliers.rows = {3, 5, 40, 41, 77, 150, 222, 290};
  for (const RowNumber row : table.outliers.rows) table.values(row, 0) += 20;
  for (const PlantedTable& each : {table, with_column(table, 1, [](auto) { return 1.5; })}) {
    const CommandResult result = run_explain(each, {"--json", "-"});
    ASSERT_EQ(result.status, 0) << result;
    const json groups = json::parse(result.out).at("groups");
    ASSERT_EQ(groups.size(), 1);
    EXPECT_EQ(groups[0].at("clear"), true);
    EXPECT_THAT(groups[0].at("reason").get<std::string>(), HasSubstr("x0 ≥"));
    EXPECT_EQ(groups[0].at("plots"), json::array());
  }
}

TEST(Awkward, OneColumnIsRefusedWhereOnlyPairsAreSearched) {
  const PlantedTable table = with_column(marginal_table({12}, 2), 1, [](auto) { return 1.5; });
  expect_refusal(table, "constant", {"--method", "paper"});
  expect_refusal(table, "constant", {"--method", "lookout"});
  expect_refusal(table, "constant", {"--without", "contrast"});
}

TEST(Awkward, ConstantsAloneAreRefused) {
  const auto constant = [](auto) { return 1.5; };
  expect_refusal(with_column(with_column(marginal_table({12}, 2), 0, constant), 1, constant),
                 "constant");
}

TEST(Awkward, NoOrdinaryRowsIsRefused) { expect_refusal(marginal_table({800}), "ordinary"); }

}  // namespace
}  // namespace lpexplain::test
