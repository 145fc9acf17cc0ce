#include "lpexplain/assign.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "lpexplain/assign_report.hpp"
#include "support/refusal.hpp"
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
  EXPECT_EQ(known.best_pair, (FeaturePair{2, 3}));
  EXPECT_EQ(known.rarity, 1.0 / 256);
  EXPECT_THAT(known.reason.text, HasSubstr("both columns: c is -5, below"));

  const Assignment novel = assign_one(model, {0, 0, 0, 0, 9});
  EXPECT_EQ(novel.status, RowStatus::novel);
  EXPECT_EQ(novel.probability, std::nullopt);
  EXPECT_THAT(novel.reason.text, HasSubstr("one column alone: e is 9"));
}

TEST(Assign, AGroupCoversItsOwnSideHoweverFarAndNoOther) {
  const ExplanationModel model = make_model(explain_two_faults());
  for (const double far : {4.0, 50.0, 1e308}) {
    EXPECT_EQ(assign_one(model, {far, far, 0, 0, 0}).status, RowStatus::known) << far;
    EXPECT_EQ(assign_one(model, {-far, -far, 0, 0, 0}).status, RowStatus::novel) << far;
    EXPECT_EQ(assign_one(model, {far, -far, 0, 0, 0}).status, RowStatus::novel) << far;
  }
}

TEST(Assign, TopPairsDecideBetweenGroupsThatBothCoverARow) {
  const ExplanationModel model = make_model(explain_two_faults());
  const Assignment mostly_first = assign_one(model, {6, 6, -2.8, -2.8, 0});
  const Assignment mostly_second = assign_one(model, {2.8, 2.8, -6, -6, 0});
  EXPECT_EQ(mostly_first.group, 0);
  EXPECT_EQ(mostly_second.group, 1);
  for (const Assignment& row : {mostly_first, mostly_second}) {
    EXPECT_THAT(row.probability,
                testing::Optional(testing::AllOf(testing::Gt(0.5), testing::Lt(1))));
  }
}

TEST(Assign, GrowsTheExplanationsOwnForests) {
  const Explanation explanation = explain_two_faults(1500, {.seed = 7, .score = {40, 64}});
  const auto rows = assign(make_model(explanation), reading_table(two_faults(30)));
  for (const Outlier& outlier : explanation.outliers) {
    const Assignment& again = rows.at(outlier.row);
    EXPECT_EQ(std::tie(again.group, again.best_pair, again.score, again.rarity, again.reason.text),
              std::tie(outlier.group, outlier.best_pair, outlier.score, outlier.rarity,
                       outlier.reason.text));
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
  const ExplanationModel model = make_model(explain_two_faults(600, {.score = {.trees = 10}}));
  std::vector<Reading> rows = two_faults(16'500);
  rows.back() = rows.front();
  std::vector<std::size_t> batches;
  std::vector<Assignment> ends;
  assign(model, reading_table(rows), [&](const AssignedRows& assigned) {
    batches.push_back(assigned.rows.size());
    ends.insert(ends.end(), {assigned.rows.front(), assigned.rows.back()});
  });
  EXPECT_THAT(batches, testing::ElementsAre(16'384, 116));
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
  const Assignment unscored = assign_one(model, {5, none, none, none, none});
  EXPECT_EQ(unscored.status, RowStatus::ordinary);
  EXPECT_EQ(unscored.clear, std::nullopt);
  EXPECT_EQ(unscored.reason.kind, ReasonKind::missing_values);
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
  const ExplanationModel model = make_model(explain_two_faults(600, {.score = {.trees = 10}}));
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
                     testing::Not(HasSubstr("Group 2")), HasSubstr("1 in e against a")));
  EXPECT_THAT(report.html("Today"),
              testing::AllOf(HasSubstr("only the 1,000 oddest"), HasSubstr("[1100,"),
                             HasSubstr("New: e against a")));
}

}  // namespace
}  // namespace lpexplain::test
