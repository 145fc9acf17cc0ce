// Tables, records and the classifier give a column the same type.

#include <fmt/core.h>

#include <map>

#include "io/reading.hpp"
#include "lpexplain/bayes_table.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using Uses = std::map<std::string, std::string>;

/// Its first blocks mislead about `late`, `fails`, `restarts` and `machine`.
std::string misleading_table() {
  std::string text = "n,user_id,when,key,note,site,kg,late,fails,restarts,machine,outlier\n";
  constexpr int rows = 12'000, half = rows / 2;
  for (int row = 0; row < rows; ++row) {
    text += fmt::format("{0},{1},2024-03-{2} 10:00:00,K{0},valve {0} was stuck,s{3},{1}.5,", row,
                        row % 11, 10 + row % 9, row % 3);
    text += fmt::format("{},{},{},m{},{}\n", row < half ? "" : fmt::format("{}.5", row % 5),
                        row < half ? fmt::format("{}", row % 5) : "off", row % half, row % half,
                        row % 50 == 0 ? 1 : 0);
  }
  return text;
}

Uses uses_of(const std::vector<SkippedColumn>& skipped) {
  Uses uses;
  for (const auto& [name, reason] : skipped) uses[name] = reason;
  uses.erase("outlier");
  return uses;
}

TEST(Types, ATableAndTheClassifierAgreeWhereTheFirstRowsMislead) {
  const Uses expected{{"n", "row counter"},   {"user_id", "id"},      {"when", "date"},
                      {"key", "id"},          {"note", "text"},       {"site", "category"},
                      {"kg", "number"},       {"late", "number"},     {"fails", "category"},
                      {"restarts", "number"}, {"machine", "category"}};
  const TempFolder folder;
  const std::filesystem::path path = folder.write("a", misleading_table());

  const TableInfo info = read_table(path).table->info();
  Uses of_table = uses_of(info.skipped_columns);
  for (const std::string& name : info.features) of_table[name] = "number";
  for (const std::string& name : info.categories) of_table[name] = "category";
  EXPECT_EQ(of_table, expected);

  const auto records = read_records(path);
  ASSERT_NE(records->first_types({}), records->scan_types({}, {}));
  const Training training = train_bayes(*records, {.label = "outlier"});
  Uses of_classifier = uses_of(training.skipped_columns);
  for (const auto& [name, kind] : training.classifier.columns())
    of_classifier[name] = column_kind_name(kind);
  EXPECT_EQ(of_classifier, expected);

  // Nothing is left of what it learned under the first guess.
  const TrainOptions stated{.label = "outlier", .kinds = training.classifier.columns()};
  EXPECT_EQ(training.classifier.to_json(), train_bayes(*records, stated).classifier.to_json());
}

TEST(Types, ADateThatIsAskedForIsADayNumberToTheClassifierToo) {
  const TempFolder folder;
  const auto records = read_records(
      folder.write("a", "when,y\n02/01/1970,a\n04/01/1970,a\n21/01/1970,b\n23/01/1970,b\n"));
  const NaiveBayes classifier =
      train_bayes(*records, {.label = "y", .columns = {.features = {"when"}}}).classifier;
  EXPECT_EQ(classifier.predict({10.9}).label, "a");
  EXPECT_EQ(classifier.predict({11.6}).label, "b");
}

}  // namespace
}  // namespace lpexplain::test
