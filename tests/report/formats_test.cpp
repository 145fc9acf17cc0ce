#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lpexplain/report.hpp"
#include "report/sample.hpp"

namespace lpexplain::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Summary, LeadsWithWarningsThenTheRuleAndWhatWasSkipped) {
  Explanation explanation = sample_explanation();
  explanation.table.notes = {{Note::Level::info, "read as UTF-16"},
                             {Note::Level::warning, "beware"}};
  const std::string summary = to_summary(explanation);
  EXPECT_THAT(summary,
              StartsWith("Warning: beware\n"
                         "38 outliers among 3,038 rows, chosen by row number.\n"
                         "4 columns searched. Skipped: site (text).\n"
                         "Note: read as UTF-16\n"
                         "3 groups, of which 2 stand out clearly.\n"
                         "Nothing in these columns explains 3 of the 38 outliers (7.9%).\n"));
  EXPECT_THAT(summary, HasSubstr(":\n         heat ≥ 7.2 in "));

  EXPECT_LE(std::ranges::count(summary, '\n'), 22);
}

TEST(Summary, NamesOnlyThePlotsThatShowACauseUnlessPlotsAreTheMethodsResult) {
  Explanation explanation = sample_explanation();
  EXPECT_THAT(to_summary(explanation),
              testing::AllOf(HasSubstr("Plots: flow against speed\n"),
                             Not(HasSubstr("against heat")), Not(HasSubstr("against noise"))));
  explanation.options.method = Method::paper;
  EXPECT_THAT(to_summary(explanation), HasSubstr("noise against heat; speed against heat\n"));
}

TEST(Summary, SaysHowTheFirstFewColumnsDiffer) {
  Explanation explanation = category_explanation();
  EXPECT_THAT(to_summary(explanation), Not(HasSubstr("Signs"))) << "the rule names them all";
  explanation.groups[0].reason.rule.reset();
  EXPECT_THAT(to_summary(explanation),
              testing::AllOf(HasSubstr("2 columns searched, with site and shift as categories.\n"),
                             HasSubstr("Signs: site is north, shift is night\n"),
                             HasSubstr("E.g.   row 3"), Not(HasSubstr("Nothing"))));
  explanation.outlier_categories[0].values.emplace_back("west");
  std::fill_n(explanation.outlier_categories[0].codes.begin(), 8, 1);
  EXPECT_THAT(to_summary(explanation), HasSubstr("Signs: site is north or west, "));
  HandMade wide({"a", "b", "c", "d", "e", "f"});
  wide.add_group(
      {1, {}, {}, {5, 4, 3, 2, 1, 0}, {Change::low, Change::high_and_low, Change::missing}}, [] {
        return HandRow{{1, 2, 3, NAN, 5, 6}};
      });
  EXPECT_THAT(to_summary(wide.explain()),
              HasSubstr("Signs: f is low, e is high or low, d is missing, c is high and 2 more\n"));
}

TEST(Formats, ThePageCountsAndFiltersARuleThatTheWordsAlreadyState) {
  Explanation explanation = category_explanation();
  explanation.groups[0].reason.text = "site is north: this holds in 20 of 20 rows";
  EXPECT_THAT(to_html(explanation), testing::AllOf(HasSubstr("The rule as a filter"),
                                                   HasSubstr("</b> in 20 of 20 rows")));
}

TEST(Summary, DoesNotCallARowUnexplainedThatStandsOutByItself) {
  Explanation explanation = sample_explanation();
  explanation.outliers.back().clear = true;
  EXPECT_THAT(to_summary(explanation),
              HasSubstr("2 of the 38 outliers (5.3%). Outside the clear groups, 1 row stands out"));
}

TEST(Summary, ListsEveryRowOnRequest) {
  const Explanation explanation = sample_explanation();
  const std::string summary = to_summary(explanation, {.all_rows = true});
  for (const Outlier& outlier : explanation.outliers) {
    EXPECT_THAT(summary, HasSubstr(fmt::format("row {0} (serial P-{0}): {1}\n", outlier.row,
                                               outlier.reason.text)));
  }
}

TEST(Summary, IsPlainAboutNoOutliersAndTooFewRows) {
  EXPECT_THAT(to_summary({.table = {.rows = 12}, .outlier_rule = "a label"}),
              StartsWith("No outliers among 12 rows"));
  Explanation unjudged = sample_explanation();
  unjudged.judged = false;
  EXPECT_THAT(to_summary(unjudged), HasSubstr("too few ordinary rows to judge"));
}

TEST(Formats, LetNoControlCharacterThrough) {
  EXPECT_THAT(to_summary(category_explanation(hostile, hostile)), Not(HasSubstr("\x1b")));
  Explanation explanation = sample_explanation(hostile + "\u009b");
  explanation.outliers[0].label.id = explanation.outlier_rule = hostile;
  for (const std::string& text :
       {to_summary(explanation, {.all_rows = true}), to_json(explanation), to_csv(explanation)}) {
    EXPECT_THAT(text, testing::AllOf(HasSubstr("onerror"), Not(HasSubstr("\x1b")),
                                     Not(HasSubstr("\u009b"))));
  }
}

TEST(JsonFormat, HoldsTheDocumentedFields) {
  const Explanation explanation = sample_explanation(hostile);
  const auto json = nlohmann::json::parse(to_json(explanation));
  EXPECT_EQ(json["format"], "lpexplain-explanation");
  EXPECT_EQ(json["version"], 2);
  EXPECT_EQ(json["rows"], 3038);
  EXPECT_EQ(json["features"][0], hostile);
  EXPECT_EQ(json["skipped_columns"], R"([{"name": "site", "reason": "text"}])"_json);
  EXPECT_EQ(json["incrimination"], R"([0.98, 1])"_json);

  const auto& group = json["groups"][1];
  EXPECT_EQ(group["id"], 2);
  EXPECT_EQ(group["size"], 5);
  EXPECT_EQ(group["reason"], explanation.groups[1].reason.text);
  EXPECT_EQ(group["plots"],
            R"([{"features": ["speed", "flow"], "weight": 1, "incrimination": 0.98}])"_json);
  EXPECT_EQ(group["rule"]["any_of"],
            R"([[{"feature": "speed", "at_least": 8}, {"feature": "flow", "at_most": 4}]])"_json);
  EXPECT_EQ(json["groups"][2]["clear"], false);
  EXPECT_EQ(json["groups"][2]["rule"], nullptr);

  ASSERT_EQ(json["outliers"].size(), 38);
  EXPECT_EQ(json["outliers"][30]["shown_pair"], R"(["speed", "flow"])"_json);
  EXPECT_EQ(json["outliers"][29], R"({
    "row": 3029, "id": "P-3029", "time": "2023-11-16 03:13:20", "group": 1, "best_pair": null,
    "shown_pair": null, "score": null, "rarity": null, "clear": true, "columns": [],
    "reason": "missing values keep it out of the plots", "reason_kind": "missing_values"})"_json);
}

TEST(JsonFormat, IsWholeWithNoOutliers) {
  const auto json = nlohmann::json::parse(to_json({}));
  EXPECT_EQ(json["groups"], nlohmann::json::array());
  EXPECT_EQ(json["outliers"], nlohmann::json::array());
}

TEST(CsvFormat, PutsTheRowsOwnValuesBesideItsGroupAndReason) {
  Explanation explanation = sample_explanation("=heat");
  explanation.table.features[1] = "group";
  explanation.outliers[29].label.id = "@id";
  explanation.outlier_values(29, 2) = -0.1234567890123456;
  const std::string csv = to_csv(explanation);
  EXPECT_THAT(csv,
              StartsWith("row,id,time,line,group,clear,reason,group_reason,feature_x,feature_y,"
                         "score,rarity,'=heat,group_input,speed,flow\n"));
  EXPECT_THAT(
      csv,
      HasSubstr(
          "\n3029,'@id,2023-11-16 03:13:20,3031,1,true,missing values keep it out of "
          "the plots,they differ: =heat >= 7.2 in all rows,,,,,14.5,,-0.1234567890123456,10\n"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 39);
}

TEST(NpyFormat, HasNumPysHeaderAndTheCellsInRowOrder) {
  StageArrays arrays{.scores = {2, 3}, .top_pairs = {2, 1, 5}};
  arrays.scores(0, 1) = 1;
  const std::vector<NamedFile> files = to_npy(arrays);
  EXPECT_EQ(files[0].name, "X.npy");
  EXPECT_THAT(files[0].bytes,
              StartsWith(std::string("\x93NUMPY\1\0v\0", 10) +
                         "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }"));
  EXPECT_EQ(files[0].bytes.substr(127, 9), std::string("\n\0\0\0\0\0\0\x80\x3f", 9));
  EXPECT_EQ(files[0].bytes.size(), 128 + 6 * 4);
  EXPECT_THAT(files[1].bytes, HasSubstr("'<i4'"));
  EXPECT_THAT(files[2].bytes, HasSubstr("(0, 0)"));
}

}  // namespace
}  // namespace lpexplain::test
