#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "lpexplain/report.hpp"
#include "lpexplain/saved.hpp"
#include "support/files.hpp"
#include "support/refusal.hpp"
#include "tasks/assign/two_faults.hpp"

namespace lpexplain::test {
namespace {

/// Made by the first release, through keep_explanation.cpp.
std::string kept_explanation(const std::string& ending = ".cbor") {
  return read_file(source_path("tests/persist/explanation_v1" + ending));
}

/// Those bytes, after a change to their fields.
std::string kept_explanation_with(const auto& change) {
  nlohmann::json fields = nlohmann::json::from_cbor(kept_explanation());
  change(fields);
  std::string bytes;
  nlohmann::json::to_cbor(fields, bytes);
  return bytes;
}

constexpr ColumnNumber speed = 1, power = 2, heat = 3;
const RowFilter off_the_trend{
    {{power, Predicate::Test::at_least, 38, Predicate::Term::trend, speed, 2.03}}};
const RowFilter too_hot{{{heat, Predicate::Test::at_least, 61}}};

TEST(SavedExplanation, Version1StillGivesEveryFieldOfItsReport) {
  const SavedExplanation loaded = load_explanation(kept_explanation());
  auto kept = nlohmann::json::parse(kept_explanation("_report.json")).flatten();
  kept.at("/version") = 2;
  const auto found = nlohmann::json::parse(to_json(loaded.explanation)).flatten();
  ASSERT_GT(kept.size(), 300);
  for (const auto& field : kept.items())
    EXPECT_EQ(found.at(field.key()), field.value()) << field.key();

  EXPECT_THAT(loaded.explanation.outlier_values.row(1), testing::ElementsAre(7, 37, 121, 5));
  EXPECT_EQ(loaded.explanation.ordinary_values.rows(), 200);
  EXPECT_THAT(loaded.edge.at({0, 1}), testing::ElementsAre(testing::FieldsAre(227, 50.5, 90.25)));
}

TEST(SavedExplanation, Version1RulesComeToCountInTheTablesColumns) {
  const std::vector<Group> groups = load_explanation(kept_explanation()).explanation.groups;
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0].reason.rule.value().clauses, off_the_trend);
  EXPECT_EQ(groups[1].reason.rule.value().clauses, too_hot);
  EXPECT_THAT(groups[0].reason.columns, testing::ElementsAre(power, speed));
  EXPECT_THAT(groups[1].reason.columns, testing::ElementsAre(heat));

  const std::string with_headline = kept_explanation_with([](nlohmann::json& fields) {
    fields["explanation"]["headline_rule"] = fields["explanation"]["groups"][1]["reason"]["rule"];
  });
  EXPECT_EQ(load_explanation(with_headline).explanation.headline_rule.value().clauses, too_hot);
}

TEST(SavedExplanation, Version1CausesWithoutARuleGetTheirColumnsToo) {
  const std::string bytes = kept_explanation_with([](nlohmann::json& fields) {
    nlohmann::json& explanation = fields["explanation"];
    explanation["groups"][0]["reason"]["rule"] = nullptr;
    nlohmann::json& row = explanation["outliers"][1];
    row["clear"] = false;
    row["best_pair"]["second"] = 2;
    row["reason"] = {{"kind", 0}, {"text", "nothing stands out; besides, heat is 99"}};
  });
  const Explanation loaded = load_explanation(bytes).explanation;
  EXPECT_THAT(loaded.groups.at(0).reason.columns, testing::ElementsAre(speed, power));
  EXPECT_THAT(loaded.outliers.at(0).reason.columns, testing::ElementsAre(speed, power));
  EXPECT_THAT(loaded.outliers.at(1).reason.columns, testing::ElementsAre(heat));
  EXPECT_THAT(loaded.outliers.at(25).reason.columns, testing::ElementsAre(heat));
}

/// The least and the most x, then y, of the first path in `svg`.
std::array<int, 4> path_bounds(const std::string& svg) {
  std::istringstream path(svg.substr(svg.find(" d=\"M") + 5));
  std::array<std::vector<int>, 2> places;
  char command = 'M';
  for (std::size_t count = 0; (path >> std::ws).peek() != 'z' && path.peek() != '"';) {
    if (std::isalpha(path.peek()) != 0) path >> command;
    path >> places.at(command == 'H' ? 0 : command == 'V' ? 1 : count++ % 2).emplace_back();
    if (!path) throw std::invalid_argument("not a path: " + svg);
  }
  return {std::ranges::min(places[0]), std::ranges::max(places[0]), std::ranges::min(places[1]),
          std::ranges::max(places[1])};
}

TEST(SavedExplanation, Version1DrawsTheSameRules) {
  const SavedExplanation loaded = load_explanation(kept_explanation());
  std::map<std::string, std::string> drawn;
  for (const auto& [name, svg] : to_svg(loaded.explanation, loaded.edge)) drawn[name] = svg;
  std::istringstream kept(kept_explanation("_rules.txt"));
  int paths = 0;
  for (std::string name, path; kept >> name >> std::ws && std::getline(kept, path); ++paths) {
    const std::string& svg = drawn.at(name);
    const auto now = path_bounds(svg.substr(svg.find(path.substr(0, path.find(" d=")))));
    // That release drew a slope in steps of 16 units, and was a step out where it left the frame.
    for (std::size_t k = 0; k < now.size(); ++k)
      EXPECT_NEAR(now[k], path_bounds(path)[k], 20) << path;
  }
  EXPECT_EQ(paths, 6);
}

TEST(SavedExplanation, IsUpgradedOnlyOnce) {
  const SavedExplanation first = load_explanation(kept_explanation());
  const std::string bytes = save_explanation(first.explanation, first.edge);
  const SavedExplanation second = load_explanation(bytes);
  EXPECT_EQ(second.explanation.groups.at(0).reason.rule.value().clauses, off_the_trend);
  EXPECT_EQ(save_explanation(second.explanation, second.edge), bytes);
}

TEST(SavedExplanation, Version2LacksOnlyListsOfColumnsAndDates) {
  const Explanation saved = load_explanation(kept_explanation()).explanation;
  nlohmann::json fields = nlohmann::json::from_cbor(save_explanation(saved));
  fields["version"] = 2;
  EXPECT_EQ(fields["explanation"]["table"].erase("date_features"), 1);
  nlohmann::json& predicate = fields["explanation"]["groups"][0]["reason"]["rule"]["clauses"][0][0];
  EXPECT_EQ(predicate.erase("joined") + predicate.erase("opposed"), 2);
  std::string bytes;
  nlohmann::json::to_cbor(fields, bytes);
  EXPECT_EQ(save_explanation(load_explanation(bytes).explanation), save_explanation(saved));
}

TEST(SavedExplanation, KeepsEveryKindOfPredicateAndWhatTheReportsNeed) {
  Explanation saved = explain_two_faults(200, {.score = {.trees = 20}, .other_lambdas = {1}});
  saved.table.categories = {"site"};
  saved.headline_rule = {{{{.column = 5, .test = Predicate::Test::not_in, .values = {"a", "é"}},
                           {1, Predicate::Test::at_most, 0.1, Predicate::Term::ratio, 4}},
                          {{2, Predicate::Test::missing}}}};
  const Explanation loaded = load_explanation(save_explanation(saved)).explanation;
  EXPECT_EQ(loaded.headline_rule.value().clauses, saved.headline_rule.value().clauses);
  EXPECT_THAT(loaded.outliers.at(0).reason.columns, testing::ElementsAre(0, 1));
  EXPECT_EQ(to_json(loaded), to_json(saved));
  EXPECT_EQ(to_html(loaded), to_html(saved));
}

TEST(SavedExplanation, RefusesALaterVersionAnotherFormatAndCutBytes) {
  const auto loading = [](const std::string& bytes) {
    return [bytes] { load_explanation(bytes); };
  };
  EXPECT_THAT(
      loading(kept_explanation_with([](nlohmann::json& fields) { fields["version"] = 99; })),
      is_refused_with("version 99"));
  EXPECT_THROW(load_detector(kept_explanation()), InputError);
  EXPECT_THROW(load_explanation(kept_explanation().substr(0, 5000)), InputError);
}

TEST(SavedDetector, ScoresAsItDid) {
  const std::vector<Reading> rows = two_faults(200);
  const Detector detector = fit_detector(reading_table(rows), {.trees = 10});
  EXPECT_EQ(score_rows(load_detector(save_detector(detector)), reading_table(rows)),
            score_rows(detector, reading_table(rows)));
}

}  // namespace
}  // namespace lpexplain::test
