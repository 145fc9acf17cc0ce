#include "lpexplain/bayes_table.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <charconv>

#include "support/refusal.hpp"

namespace lpexplain {
namespace {

using test::is_refused_with;
using testing::ElementsAre;
using testing::HasSubstr;
using TextRow = std::vector<std::string>;

/// Rows in memory, in batches of 7. An empty cell or NA is missing.
class MemoryRecords final : public Records {
 public:
  MemoryRecords(TextRow names, const std::vector<TextRow>& rows) : info_{std::move(names)} {
    for (const TextRow& row : rows) cells_.insert(cells_.end(), row.begin(), row.end());
  }

  [[nodiscard]] const RecordsInfo& info() const override { return info_; }

  void scan(const Context& /*context*/, const Visitor& visit) const override {
    const std::vector<std::string_view> cells(cells_.begin(), cells_.end());
    const std::size_t columns = info_.columns.size();
    std::vector<RecordBatch> batches;
    for (std::size_t row = 0; row * columns < cells.size(); row += 7) {
      const std::size_t rows = std::min<std::size_t>(7, cells.size() / columns - row);
      batches.push_back({static_cast<RowNumber>(row), rows, columns,
                         std::span(cells).subspan(row * columns, rows * columns)});
    }
    visit(batches);
  }

  [[nodiscard]] bool is_missing(std::string_view cell) const override {
    return cell.empty() || cell == "NA";
  }

  [[nodiscard]] std::optional<double> number(std::size_t /*column*/,
                                             std::string_view cell) const override {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    return error == std::errc() && end == cell.end() ? std::optional(value) : std::nullopt;
  }

 private:
  RecordsInfo info_;
  TextRow cells_;
};

const TextRow ticket_columns{"n", "key", "blank", "channel", "hours", "subject", "team"};

std::vector<TextRow> ticket_rows() {
  std::vector<TextRow> rows;
  for (int i = 0; i < 60; ++i) {
    const bool bug = i % 3 == 0;
    rows.push_back({std::to_string(i + 1), fmt::format("T-{}", i), "NA", i % 2 ? "web" : "phone",
                    fmt::format("{}.{}", bug ? 5 : 1, i * 7 % 10),
                    fmt::format("please see {} {}", bug ? "crash" : "invoice", 100 + i),
                    bug ? "bug" : "billing"});
  }
  return rows;
}

std::string predicted_csv(const NaiveBayes& classifier, const Records& records,
                          const PredictOptions& options = {}, const Context& context = {}) {
  std::string csv;
  predict_bayes(
      classifier, records, [&](std::string_view lines) { csv += lines; }, options, context);
  return csv;
}

TEST(BayesTable, TellsKindsApartAndSkipsIds) {
  const Training training =
      train_bayes(MemoryRecords(ticket_columns, ticket_rows()), {.label = "Team"});
  EXPECT_EQ(
      to_summary(training),
      "Learned from 60 rows.\nClasses: billing (40), bug (20).\nCategories: channel.\n"
      "Numbers: hours.\nText: subject.\nSkipped: n (row counter), key (id), blank (empty).\n");
  EXPECT_TRUE(training.notes.empty());
}

TEST(BayesTable, ObeysStatedColumnsAndKinds) {
  const TrainOptions options{
      .label = "team", .columns = {.features = {"n"}}, .kinds = {{"hours", ColumnKind::category}}};
  EXPECT_THAT(
      train_bayes(MemoryRecords(ticket_columns, ticket_rows()), options).classifier.columns(),
      ElementsAre(BayesColumn{"n", ColumnKind::number}, BayesColumn{"hours"}));
}

TEST(BayesTable, ReportsStrayWordsAndUnlabelledRows) {
  std::vector<TextRow> rows = ticket_rows();
  rows[9][4] = "broken";
  rows[30][4] = "n.a.";
  rows[31][4] = "NA";
  rows[40][6] = "NA";
  const Training training = train_bayes(MemoryRecords(ticket_columns, rows), {.label = "team"});
  EXPECT_THAT(training.classifier.class_rows(), ElementsAre(39, 20));
  ASSERT_EQ(training.notes.size(), 2);
  EXPECT_THAT(training.notes[0].text, testing::AllOf(HasSubstr("\"hours\""), HasSubstr("2 cells"),
                                                     HasSubstr("\"broken\" in row 9")));
  EXPECT_THAT(training.notes[1].text, HasSubstr("1 row without a label"));
}

TEST(BayesTable, TellsOfLabelsThatLookAlike) {
  const auto notes_for = [](const char* other) {
    const MemoryRecords records({"x", "y"}, {{"a", "caf\u00E9"}, {"b", other}});
    return train_bayes(records, {.label = "y"}).notes;
  };
  EXPECT_THAT(notes_for("CAF\u00C9").at(0).text, HasSubstr("are two classes"));
  EXPECT_THAT(notes_for("cafe\u0301").at(0).text, HasSubstr("are two classes"));
  EXPECT_TRUE(notes_for("cafe").empty());
}

TEST(BayesTable, ACategoryIsTheSameWithItsAccentApart) {
  const MemoryRecords joined({"x", "y"}, {{"caf\u00E9", "a"}, {"tea", "b"}});
  const MemoryRecords apart({"x", "y"}, {{"cafe\u0301", "a"}, {"tea", "b"}});
  const NaiveBayes classifier = train_bayes(joined, {.label = "y"}).classifier;
  EXPECT_EQ(train_bayes(apart, {.label = "y"}).classifier.to_json(), classifier.to_json());
  EXPECT_EQ(predicted_csv(classifier, apart), predicted_csv(classifier, joined));
}

TEST(BayesTable, ACategoryIsTheSameWithANoBreakSpace) {
  const MemoryRecords plain({"x", "y"}, {{"New York", "a"}, {"Oslo", "b"}});
  const MemoryRecords copied({"x", "y"}, {{"New\u00A0York", "a"}, {"Oslo", "b"}});
  const NaiveBayes classifier = train_bayes(plain, {.label = "y"}).classifier;
  EXPECT_EQ(train_bayes(copied, {.label = "y"}).classifier.to_json(), classifier.to_json());
  EXPECT_EQ(predicted_csv(classifier, copied), predicted_csv(classifier, plain));
}

TEST(BayesTable, ABooleanIsTheSameInAnyLetterCase) {
  const MemoryRecords upper({"x", "y"}, {{"TRUE", "a"}, {"FALSE", "b"}});
  const MemoryRecords lower({"x", "y"}, {{"true", "a"}, {"false", "b"}});
  const NaiveBayes classifier = train_bayes(upper, {.label = "y"}).classifier;
  EXPECT_EQ(evaluate_bayes(classifier, lower, "y").accuracy(), 1);
}

TEST(BayesTable, ALaterTableMayHaveAnotherLetterCase) {
  const MemoryRecords first({"r\u00E9gion", "y"},
                            {{"Sud", "a"}, {"\u00CEle", "b"}, {"no", "a"}, {"No", "b"}});
  const NaiveBayes classifier = train_bayes(first, {.label = "y"}).classifier;
  const auto predicted = [&](const std::string& name, const std::string& value) {
    return predicted_csv(classifier, MemoryRecords({name}, {{value}}));
  };
  const std::string name = "r\u00E9gion", prior = predicted(name, "unheard of");
  EXPECT_EQ(predicted("R\u00C9GION", "SUD"), predicted(name, "Sud"));
  EXPECT_EQ(predicted("re\u0301gion", "\u00EEle"), predicted(name, "\u00CEle"));
  EXPECT_NE(predicted(name, "SUD"), prior);
  EXPECT_EQ(predicted(name, "NO"), prior);
}

TEST(BayesTable, GivesTheSameBytesAtAnyThreadCount) {
  const MemoryRecords tickets(ticket_columns, ticket_rows());
  const auto run = [&](int threads) {
    const Context context{.threads = threads};
    const NaiveBayes classifier = train_bayes(tickets, {.label = "team"}, context).classifier;
    return classifier.to_json() + predicted_csv(classifier, tickets, {.why = 2}, context);
  };
  EXPECT_EQ(run(1), run(8));
}

TEST(BayesTable, PredictsByColumnNameAndKeepsTextAsText) {
  NaiveBayes classifier({{"a"}, {"b"}});
  classifier.learn({"x", "y"}, "-1");
  classifier.learn({"y", "x"}, "=SUM(1,2)");
  const MemoryRecords table({"b", "who", "a"}, {{"NA", "@me", "NA"}, {"x", "you", "new"}});
  EXPECT_EQ(predicted_csv(classifier, table, {.id = "who", .why = 2}),
            "row,prediction,p_-1,\"p_=SUM(1,2)\",who,why\n"
            "0,-1,0.5,0.5,'@me,\n"
            "1,\"'=SUM(1,2)\",0.3333333333333333,0.6666666666666666,you,b=x (+0.693)\n");
  EXPECT_EQ(predicted_csv(classifier, MemoryRecords({"a", "b"}, {})),
            "row,prediction,p_-1,\"p_=SUM(1,2)\"\n");
  EXPECT_THAT([&] { predicted_csv(classifier, MemoryRecords({"a"}, {{"x"}})); },
              is_refused_with("\"b\""));
}

TEST(BayesTable, CrossValidationNeverTestsARowOnItself) {
  // Each row's own value would give its label away, and the other rows always favour the wrong one.
  std::vector<TextRow> rows(10);
  for (int i = 0; i < 10; ++i) rows[i] = {fmt::format("v{}", i), i % 2 ? "odd" : "even"};
  const MemoryRecords table({"value", "label"}, rows);
  const Evaluation one_out = cross_validate_bayes(table, {.label = "label"}, {.count = 10});
  EXPECT_THAT(one_out.confusion.cells(), ElementsAre(0, 5, 5, 0));
  const NaiveBayes trained_on_all = train_bayes(table, {.label = "label"}).classifier;
  EXPECT_EQ(evaluate_bayes(trained_on_all, table, "label").accuracy(), 1);
}

TEST(BayesTable, FoldsDoNotFallIntoStepWithARepeatingLabel) {
  const MemoryRecords tickets(ticket_columns, ticket_rows());
  EXPECT_EQ(cross_validate_bayes(tickets, {.label = "team"}, {.count = 3}).correct(), 60);
}

TEST(BayesTable, ShowsTheConfusionMatrixWithClassesNeverLearned) {
  NaiveBayes classifier({{"x"}});
  classifier.learn({"p"}, "cat");
  classifier.learn({"q"}, "dög");
  const MemoryRecords table({"x", "y"}, {{"p", "cat"}, {"q", "cat"}, {"q", "\x1b"}, {"p", ""}});
  const Evaluation evaluation = evaluate_bayes(classifier, table, "y");
  EXPECT_EQ(to_summary(evaluation),
            "Accuracy 0.3333: 1 of 3 rows right.\nCategories: x.\n\n"
            "true \\ predicted  \\x1b  cat  dög\n"
            "\\x1b                 0    0    1\n"
            "cat                  0    1    1\n"
            "dög                  0    0    0\n");
  EXPECT_THAT(to_json(evaluation), HasSubstr(R"("confusion":[[0,0,1],[0,1,1],[0,0,0]])"));
}

TEST(BayesTable, RefusesWhatCannotBeLearned) {
  const MemoryRecords tickets(ticket_columns, ticket_rows());
  const auto training = [&](const TrainOptions& options) {
    return [&tickets, options] { return train_bayes(tickets, options); };
  };
  EXPECT_THAT(training({.label = "nope"}), is_refused_with("nope"));
  EXPECT_THAT(training({.label = "blank"}), is_refused_with("two or more different labels"));
  EXPECT_THAT(training({.label = "team", .kinds = {{"team"}}}), is_refused_with("is the label"));
  EXPECT_THAT(training({.label = "team", .kinds = {{"key"}, {"key", ColumnKind::text}}}),
              is_refused_with("two kinds"));
  EXPECT_THAT(training({.label = "team", .columns = {.ignore = {"channel", "hours", "subject"}}}),
              is_refused_with("no column is left"));
  EXPECT_THAT([&] { return cross_validate_bayes(tickets, {.label = "team"}, {.count = 1}); },
              is_refused_with("from 2 to 100"));
}

}  // namespace
}  // namespace lpexplain
