#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "lpexplain/bayes.hpp"
#include "support/files.hpp"

namespace lpexplain {
namespace {

/// The table of bayes_expected.py, cut down to the columns of some kinds.
struct OracleTable {
  OracleTable(const nlohmann::json& file, const nlohmann::json& kinds) {
    for (const ColumnKind kind : {ColumnKind::category, ColumnKind::number, ColumnKind::text}) {
      const std::string name(column_kind_name(kind));
      if (std::find(kinds.begin(), kinds.end(), name) == kinds.end()) continue;
      for (const nlohmann::json& cells : file["columns"][name]) {
        columns.push_back({name, kind});
        rows.resize(cells.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
          rows[i].push_back(cells[i].is_string() ? Cell(cells[i].get_ref<const std::string&>())
                                                 : Cell(cells[i].get<double>()));
        }
      }
    }
    for (const auto& label : file["labels"])
      labels.emplace_back(label.get_ref<const std::string&>());
  }

  std::vector<BayesColumn> columns;
  std::vector<std::vector<Cell>> rows;  ///< Those past `labels` are to be predicted.
  std::vector<std::string_view> labels;
};

void expect_scikit_learns_probabilities(void (*train)(NaiveBayes&, const OracleTable&)) {
  const auto file =
      nlohmann::json::parse(test::read_file(test::source_path("tests/bayes/scikit_learn.json")));
  ASSERT_EQ(file["cases"].size(), 5);
  for (const nlohmann::json& oracle : file["cases"]) {
    const OracleTable table(file, oracle["kinds"]);
    NaiveBayes classifier(table.columns, {.alpha = oracle["alpha"], .variance_floor = 0});
    train(classifier, table);
    for (std::size_t i = table.labels.size(); i < table.rows.size(); ++i) {
      const std::vector<double> expected = oracle["probabilities"][i - table.labels.size()];
      EXPECT_THAT(classifier.predict(table.rows[i]).probabilities,
                  testing::Pointwise(testing::DoubleNear(1e-11), expected))
          << oracle["kinds"] << ", row " << i;
    }
  }
}

TEST(BayesAgainstScikitLearn, RowByRow) {
  expect_scikit_learns_probabilities([](NaiveBayes& classifier, const OracleTable& table) {
    for (std::size_t i = 0; i < table.labels.size(); ++i) {
      classifier.learn(table.rows[i], table.labels[i]);
    }
  });
}

TEST(BayesAgainstScikitLearn, InOneBatch) {
  expect_scikit_learns_probabilities([](NaiveBayes& classifier, const OracleTable& table) {
    Matrix<double> numbers(table.columns.size(), table.labels.size());
    Matrix<std::string_view> texts(numbers.rows(), numbers.columns());
    CellBatch batch;
    for (std::size_t j = 0; j < numbers.rows(); ++j) {
      for (std::size_t i = 0; i < numbers.columns(); ++i) {
        numbers(j, i) = table.rows[i][j].number;
        texts(j, i) = table.rows[i][j].text;
      }
      const bool numeric = table.columns[j].kind == ColumnKind::number;
      batch.push_back(numeric ? ColumnCells(numbers.row(j)) : ColumnCells(texts.row(j)));
    }
    classifier.learn_batch(batch, table.labels);
  });
}

TEST(BayesAgainstScikitLearn, MergedFromPartsThatLackClasses) {
  expect_scikit_learns_probabilities([](NaiveBayes& classifier, const OracleTable& table) {
    std::vector parts(20, classifier);
    for (std::size_t i = 0; i < table.labels.size(); ++i) {
      parts[i % parts.size()].learn(table.rows[i], table.labels[i]);
    }
    for (const NaiveBayes& part : parts) classifier.merge(part);
  });
}

}  // namespace
}  // namespace lpexplain
