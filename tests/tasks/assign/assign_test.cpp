#include "lpexplain/assign.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "data/mixed_table.hpp"
#include "lpexplain/assign_report.hpp"
#include "support/draws.hpp"
#include "support/refusal.hpp"
#include "tasks/assign/spellings.hpp"
#include "tasks/assign/two_faults.hpp"

namespace lpexplain::test {
namespace {

using testing::HasSubstr;

Assignment assign_one(const ExplanationModel& model, const Reading& row) {
  return assign(model, reading_table({row})).at(0);
}

/// The JSON lines of all rows.
std::string assigned_json(const ExplanationModel& model, const Table& table,
                          const Context& context = {}) {
  const AssignmentReport report(model, table.info());
  std::string json;
  assign(
      model, table, [&](const AssignedRows& rows) { json += report.json_rows(rows); }, context);
  return json;
}

TEST(Assign, TellsOrdinaryKnownAndNewRowsApart) {
  const ExplanationModel model = make_model(explain_two_faults());
  const Assignment ordinary = assign_one(model, {0.1, -0.2, 0.3, 0, 0.2});
  EXPECT_EQ(ordinary.status, RowStatus::ordinary);
  EXPECT_EQ(ordinary.clear, false);
  EXPECT_EQ(ordinary.reason.kind, ReasonKind::nothing_stands_out);
  EXPECT_GT(ordinary.rarity, 0.5);

  const Assignment known = assign_one(model, {0, 0, -5, -5, 0});
  EXPECT_EQ(known.status, RowStatus::known);
  EXPECT_EQ(known.group, 1);
  EXPECT_EQ(known.probability, 1);
  EXPECT_THAT(known.reason.columns, testing::UnorderedElementsAre(2, 3));
  EXPECT_EQ(known.rarity, 1.0 / 1471);
  EXPECT_THAT(known.reason.text, HasSubstr("c is -5 (usually -0.9"));

  const Assignment novel = assign_one(model, {0, 0, 0, 0, 9});
  EXPECT_EQ(novel.status, RowStatus::novel);
  EXPECT_EQ(novel.probability, std::nullopt);
  EXPECT_THAT(novel.reason.text, HasSubstr("e is 9 (usually"));
}

TEST(Assign, AGroupCoversItsOwnSideHoweverFarAndNoOther) {
  const ExplanationModel model = make_model(explain_two_faults());
  for (const double far : {4.0, 50.0, 1e308}) {
    EXPECT_EQ(assign_one(model, {far, far, 0, 0, 0}).status, RowStatus::known) << far;
    EXPECT_EQ(assign_one(model, {-far, -far, 0, 0, 0}).status, RowStatus::novel) << far;
  }
}

TEST(Assign, TheOddestColumnDecidesBetweenGroupsThatBothCoverARow) {
  const ExplanationModel model = make_model(explain_two_faults());
  const Assignment mostly_first = assign_one(model, {3.6, 3.6, -3, -3, 0});
  const Assignment mostly_second = assign_one(model, {3, 3, -3.6, -3.6, 0});
  EXPECT_EQ(mostly_first.group, 0);
  EXPECT_EQ(mostly_second.group, 1);
  EXPECT_EQ(mostly_first.status, RowStatus::known);

  ExplanationModel twins = model;
  twins.groups[1] = twins.groups[0];
  EXPECT_EQ(assign_one(twins, {5, 5, 0, 0, 0}).probability, 0.5);
}

TEST(Assign, ARowThatIsFarOdderInSomethingElseIsNew) {
  const Assignment row = assign_one(make_model(explain_two_faults()), {3.5, 3.5, 0, 0, 9000});
  EXPECT_EQ(row.status, RowStatus::novel);
  EXPECT_EQ(row.reason.columns.at(0), 4);
}

TEST(Assign, FilesAnExplanationsOwnOutliersAsItDid) {
  const Explanation explanation = explain_two_faults();
  const auto rows = assign(make_model(explanation), reading_table(two_faults(30)));
  for (const Outlier& outlier : explanation.outliers) {
    EXPECT_EQ(rows.at(outlier.row).status, RowStatus::known);
    EXPECT_EQ(rows.at(outlier.row).group, outlier.group);
  }
}

TEST(Assign, TakesAModelOfAnyMethod) {
  for (const Method method : {Method::paper, Method::lookout}) {
    const ExplanationModel model = make_model(explain_two_faults(1500, {.method = method}));
    EXPECT_EQ(assign_one(model, {5, 5, 0, 0, 0}).status, RowStatus::known);
    EXPECT_EQ(assign_one(model, {0, 0, 0, 0, 0}).status, RowStatus::ordinary);
  }
}

TEST(Assign, ARowsResultDependsOnNeitherItsBatchNorTheThreads) {
  const ExplanationModel model = make_model(explain_two_faults(600));
  std::vector<Reading> rows = two_faults(16'500);
  rows.back() = rows.front();
  std::vector<std::size_t> batches;
  std::vector<Assignment> ends;
  assign(model, reading_table(rows), [&](const AssignedRows& assigned) {
    batches.push_back(assigned.rows.size());
    ends.insert(ends.end(), {assigned.rows.front(), assigned.rows.back()});
  });
  EXPECT_THAT(batches, testing::ElementsAre(8192, 8192, 116));
  EXPECT_EQ(ends.back().row, 16'499);
  EXPECT_EQ(ends.back().score, ends.front().score);

  rows.resize(1500);
  EXPECT_EQ(assigned_json(model, reading_table(rows), {.threads = 1}),
            assigned_json(model, reading_table(rows), {.threads = 5}));
}

TEST(Assign, MatchesColumnsByName) {
  const ExplanationModel model = make_model(explain_two_faults());
  EXPECT_EQ(assigned_json(model, reading_table({{3, 2, 1, 5, 4}}, {"E", "d", "c", "b", "a"})),
            assigned_json(model, reading_table({{4, 5, 1, 2, 3}})));
  EXPECT_THAT(
      [&] {
        return assign(model, reading_table({{}}, {"a", "b", "c", "d", "f"}));
      },
      is_refused_with("\"e\""));
}

TEST(Assign, JudgesARowByTheValuesThatItHas) {
  const double none = std::nan("");
  const ExplanationModel model = make_model(explain_two_faults());
  EXPECT_EQ(assign_one(model, {5, 5, none, none, none}).status, RowStatus::known);
  EXPECT_EQ(assign_one(model, {none, 0, 0, none, 9}).status, RowStatus::novel);
  EXPECT_EQ(assign_one(model, {0, 0, 0, 0, none}).status, RowStatus::ordinary);
  for (const Reading& lacking : {Reading{none, none, 0, 0, 0}, {none, none, none, none, none}}) {
    const Assignment row = assign_one(model, lacking);
    EXPECT_EQ(row.status, RowStatus::not_judged);
    EXPECT_EQ(row.clear, std::nullopt);
    EXPECT_EQ(row.reason.kind, ReasonKind::missing_values);
  }
}

/// Supplier Z's parts fail. No leak was ever measured.
MixedTable deliveries(const std::vector<double>& sizes, const std::vector<double>& leaks,
                      const MixedTable::Words& suppliers) {
  return {{{"size", sizes}, {"leak", leaks}}, {{"supplier", suppliers}}};
}

ExplanationModel model_of_deliveries() {
  Draws draws;
  std::vector<double> sizes;
  MixedTable::Words suppliers;
  for (int row = 0; row < 400; ++row) {
    sizes.push_back(draws.normal());
    suppliers.emplace_back(row < 25 ? "Z" : row % 2 == 0 ? "A" : "B");
  }
  const MixedTable table = deliveries(sizes, std::vector<double>(400), suppliers);
  return ExplanationModel::from_json(
      make_model(explain(table, {count_to<RowNumber>(25)})).to_json());
}

TEST(Assign, JudgesCategoriesAndConstantColumns) {
  const auto rows = assign(model_of_deliveries(), deliveries({0, 0, 0, 0, 0}, {0, 0, 0, 9000, 0},
                                                             {"A", "Z", "Q", "B", std::nullopt}));
  std::string brief;
  for (const Assignment& row : rows)
    brief += fmt::format("{}: {}\n", row_status_name(row.status), row.reason.text);
  EXPECT_EQ(brief,
            "ordinary: nothing stands out\n"
            "known: supplier is Z, which no ordinary row had\n"
            "new: supplier is Q, which no ordinary row had\n"
            "new: leak is 9000 (usually 0)\n"
            "not_judged: not judged: without supplier, it may or may not be like group 1\n");
}

TEST(Assign, AGapThatMostOrdinaryRowsHaveRaisesNoDoubt) {
  const double none = std::nan("");
  ExplanationModel model = make_model(explain_two_faults());
  const Reading lacking{none, none, 0, 0, 0};
  ASSERT_EQ(assign_one(model, lacking).status, RowStatus::not_judged);
  for (std::size_t row = 0; row < model.ordinary_values.rows(); ++row) {
    if (row % 4 != 0) model.ordinary_values(row, 0) = model.ordinary_values(row, 1) = none;
  }
  EXPECT_EQ(assign_one(model, lacking).status, RowStatus::ordinary);
}

TEST(Assign, KnowsACategorysValuesInAnotherLetterCase) {
  const auto rows = assign(model_of_deliveries(), deliveries({0, 0}, {0, 0}, {"a", "z"}));
  EXPECT_EQ(rows.at(0).status, RowStatus::ordinary);
  EXPECT_EQ(rows.at(1).status, RowStatus::known);
}

TEST(Assign, KnowsAValueWhoseAccentIsStoredApartOrInCapitals) {
  const ExplanationModel model{.ordinary_categories = {{{"Caf\u00e9"}, {0}}}};
  CategoryCells later{{"Cafe\u0301", "CAF\u00c9", "Cafe"}, {0, 1, 2}};
  KnownSpellings(model, 0).respell(later);
  EXPECT_THAT(later.values, testing::ElementsAre("Caf\u00e9", "Caf\u00e9", "Cafe"));
}

TEST(Assign, DoesNotNeedAColumnThatTheExplanationSkipped) {
  const MixedTable later({{"size", {0}}}, {{"supplier", {"A"}}});
  EXPECT_EQ(assign(model_of_deliveries(), later).at(0).status, RowStatus::ordinary);
}

TEST(Assign, AModelOfAQuietDayCallsOddRowsNew) {
  std::vector<Reading> quiet = two_faults(500);
  quiet.erase(quiet.begin(), quiet.begin() + 30);
  const auto model =
      ExplanationModel::from_json(make_model(explain(reading_table(quiet), {})).to_json());
  EXPECT_EQ(assign_one(model, {5, 5, 0, 0, 0}).status, RowStatus::novel);
  EXPECT_EQ(assign_one(model, {0, 0, 0, 0, 0}).status, RowStatus::ordinary);
}

TEST(Assign, NeedsEnoughOrdinaryRowsForVerdicts) {
  EXPECT_THAT([] { return make_model(explain_two_faults(67)); }, is_refused_with("too few"));
  EXPECT_EQ(assign_one(make_model(explain_two_faults(68)), {0, 0, 0, 0, 9}).status,
            RowStatus::novel);
}

TEST(Assign, StopsOnRequest) {
  const ExplanationModel model = make_model(explain_two_faults());
  EXPECT_THROW(assign(model, reading_table({{}}), Context{.should_stop = [] { return true; }}),
               Cancelled);
}

TEST(AssignmentReport, CountsEveryRowAndShowsTheOddest) {
  const ExplanationModel model = make_model(explain_two_faults(600));
  std::vector<Reading> rows(1200, {5, 5, 0, 0, 0});
  rows[1100] = {70, 70, 0, 0, 0};
  rows.insert(rows.end(), {{0, 0, 0, 0, 0}, {-5, 0, 0, 0, 9}});
  const ArrayTable table = reading_table(rows);
  AssignmentReport report(model, table.info());
  assign(model, table, [&](const AssignedRows& assigned) { report.add(assigned); });

  EXPECT_THAT(
      report.summary(),
      testing::AllOf(HasSubstr("1,202 rows: 1 ordinary, 1,200 in known groups, 1 odd in a new"),
                     HasSubstr("Group 1: 1,200 rows"), HasSubstr("Oddest: row 1100"),
                     testing::Not(HasSubstr("Group 2")), HasSubstr("1 of them in e")));
  EXPECT_THAT(report.html("Today"), testing::AllOf(HasSubstr("only the 1,000 oddest"),
                                                   HasSubstr("[1100,"), HasSubstr("New: e")));
}

TEST(AssignmentReport, SetsTheNewRowsAgainstChanceByTheirNumberAndTheirOddness) {
  const ExplanationModel model = make_model(explain_two_faults());
  const auto summary_with = [&](std::size_t odd_rows, double value) {
    std::vector<Reading> rows(10'000);
    std::fill_n(rows.begin(), odd_rows, Reading{0, 0, 0, 0, value});
    const ArrayTable table = reading_table(rows);
    AssignmentReport report(model, table.info());
    assign(model, table, [&](const AssignedRows& assigned) { report.add(assigned); });
    return report.summary();
  };
  EXPECT_THAT(
      summary_with(40, 3),
      HasSubstr("0.40% of the rows in no group. Chance gives about 0.6%, and can explain them"));
  EXPECT_THAT(summary_with(180, 3), HasSubstr("1.8% of the rows in no group: more than chance"));
  EXPECT_THAT(summary_with(2, 9000), HasSubstr("but 2 are far odder than it allows"));
}

}  // namespace
}  // namespace lpexplain::test
