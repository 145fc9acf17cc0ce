#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "lpexplain/bayes.hpp"
#include "support/refusal.hpp"

namespace lpexplain {
namespace {

using test::is_refused_with;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;

/// Three apples and one lime.
NaiveBayes fruit_classifier() {
  NaiveBayes fruit({{"colour"}, {"grams", ColumnKind::number}, {"note", ColumnKind::text}});
  fruit.learn({"green", 60, "sour, so sour"}, "lime");
  fruit.learn({"red", 150, "Sweet and crisp"}, "apple");
  fruit.learn({"green", 170, "crisp"}, "apple");
  fruit.learn({"red", {}, {}}, "apple");
  return fruit;
}

void expect_distribution(const Prediction& prediction) {
  for (const double p : prediction.probabilities) EXPECT_TRUE(p >= 0 && p <= 1) << p;
  EXPECT_NEAR(std::reduce(prediction.probabilities.begin(), prediction.probabilities.end()), 1,
              1e-14);
}

std::vector<std::string> tokens_learned(ColumnKind kind, std::string_view cell) {
  NaiveBayes classifier({{"cell", kind}});
  classifier.learn({cell}, "a");
  classifier.learn({{}}, "b");
  std::vector<std::string> tokens;
  for (const Evidence& one : classifier.evidence({cell}, 100)) tokens.push_back(one.value);
  std::ranges::sort(tokens);
  return tokens;
}

TEST(NaiveBayes, SmoothsACategoryOverItsOwnValues) {
  // Apple: 3/4 x (1 + 1) / (3 + 2). Lime: 1/4 x (1 + 1) / (1 + 2).
  const Prediction green = fruit_classifier().predict({"green", {}, {}});
  EXPECT_EQ(green.label, "apple");
  EXPECT_NEAR(green.probability, 0.3 / (0.3 + 1.0 / 6), 1e-15);
  EXPECT_THAT(fruit_classifier().classes(), ElementsAre("apple", "lime"));
  EXPECT_THAT(fruit_classifier().class_rows(), ElementsAre(3, 1));
}

TEST(NaiveBayes, MissingCellsAndUnseenValuesLeaveThePrior) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const NaiveBayes fruit = fruit_classifier();
  for (const std::vector<Cell>& row : {std::vector<Cell>(3),
                                       {"blue", std::nan(""), "never seen before"},
                                       {"", infinity, "\xff\xfe"}}) {
    EXPECT_THAT(fruit.predict(row).probabilities,
                ElementsAre(DoubleNear(0.75, 1e-15), DoubleNear(0.25, 1e-15)));
  }
}

TEST(NaiveBayes, AMissingCellCountsInNoDenominator) {
  NaiveBayes classifier({{"shape"}});
  for (const char* shape : {"round", "", "", ""}) classifier.learn({shape}, "a");
  for (const char* shape : {"round", "flat", "flat", "flat"}) classifier.learn({shape}, "b");
  // 2/3 against 2/6.
  EXPECT_NEAR(classifier.predict({"round"}).probability, 2.0 / 3, 1e-15);
}

TEST(NaiveBayes, AOneRowClassOwnsItsOwnValueOnly) {
  for (const double floor : {1e-9, 0.0}) {
    NaiveBayes classifier({{"x", ColumnKind::number}}, {.variance_floor = floor});
    for (const double x : {1, 2, 3}) classifier.learn({x}, "many");
    classifier.learn({2.5}, "one");
    for (const double x : {2.5, 2.6, -1e308, 1e308}) expect_distribution(classifier.predict({x}));
    EXPECT_EQ(classifier.predict({2.5}).label, "one");
    EXPECT_EQ(classifier.predict({2.6}).label, "many");
  }
}

TEST(NaiveBayes, AConstantColumnSaysNothing) {
  NaiveBayes classifier({{"x", ColumnKind::number}});
  const std::vector<std::string_view> labels{"a", "a", "a", "b"};
  for (int batch = 0; batch < 7; ++batch) classifier.learn_batch({std::vector(4, 0.1)}, labels);
  EXPECT_NEAR(classifier.predict({0.1}).probability, 0.75, 1e-15);
  EXPECT_NEAR(classifier.predict({9}).probability, 0.75, 1e-15);
}

TEST(NaiveBayes, AClassWithoutNumbersTakesTheColumns) {
  NaiveBayes classifier({{"x", ColumnKind::number}});
  for (const double x : {1, 3}) classifier.learn({x}, "measured");
  classifier.learn({{}}, "never measured");
  EXPECT_NEAR(classifier.predict({7}).probability, 2.0 / 3, 1e-15);
}

TEST(NaiveBayes, AColumnsScaleAndOriginDoNotMatter) {
  const auto probability = [](double scale, double origin) {
    const auto at = [&](double x) { return x * scale + origin; };
    const std::vector values{at(-4), at(-1), at(0), at(1), at(4)};
    NaiveBayes classifier({{"x", ColumnKind::number}});
    classifier.learn_batch({values}, std::vector<std::string_view>{"a", "a", "b", "b", "b"});
    return classifier.predict({at(-1)}).probability;
  };
  for (const double scale : {1e-300, 1e-8, 1e306}) {
    EXPECT_NEAR(probability(scale, 0), probability(1, 0), 1e-12) << scale;
  }
  EXPECT_NEAR(probability(1, 1.7e9), probability(1, 0), 1e-6);
}

TEST(NaiveBayes, TheLargestNumbersStayFiniteAndCanBeSaved) {
  constexpr double largest = std::numeric_limits<double>::max();
  NaiveBayes classifier({{"x", ColumnKind::number}});
  for (const double x : {-largest, largest}) classifier.learn({x}, "wide");
  for (const double x : {0, 1}) classifier.learn({x}, "narrow");
  const Prediction far = NaiveBayes::from_json(classifier.to_json()).predict({largest});
  expect_distribution(far);
  EXPECT_EQ(far.label, "wide");
}

TEST(NaiveBayes, TwoThousandColumnsDoNotUnderflow) {
  std::vector<BayesColumn> columns;
  std::vector<Cell> low;
  std::vector<Cell> high;
  for (int j = 0; j < 1000; ++j) {
    columns.insert(columns.end(), {{"c"}, {"n", ColumnKind::number}});
    low.insert(low.end(), {"low", j});
    high.insert(high.end(), {"high", 1e6 + j});
  }
  NaiveBayes classifier(columns);
  classifier.learn(low, "low");
  classifier.learn(high, "high");
  EXPECT_THAT(classifier.predict(low).probabilities, ElementsAre(0, 1));

  CellBatch batch;
  for (std::size_t j = 0; j < low.size(); j += 2) {
    batch.emplace_back(std::span<const std::string_view>(&low[j].text, 1));
    batch.emplace_back(std::span<const double>(&low[j + 1].number, 1));
  }
  const Matrix<double> logs = classifier.log_probabilities(batch);
  EXPECT_TRUE(std::isfinite(logs(0, 0)) && logs(0, 0) < -1000 && logs(0, 1) == 0);
}

TEST(NaiveBayes, SplitsTextIntoLowerCaseWords) {
  EXPECT_THAT(
      tokens_learned(ColumnKind::text, "I can't e-mail X_1: £900, ÜBER 日 東京\xffΟΔΟΣ οδος"),
      ElementsAre("900", "can", "mail", "x_1", "über", "οδοσ", "東京"));
  EXPECT_THAT(tokens_learned(ColumnKind::tokens, " C++  a #1 "), ElementsAre("#1", "C++", "a"));
  EXPECT_THAT(tokens_learned(ColumnKind::category, "New York"), ElementsAre("New York"));
}

TEST(NaiveBayes, EvidenceAddsUpToTheOddsAgainstTheRunnerUp) {
  const NaiveBayes fruit = fruit_classifier();
  const std::vector<Cell> row{"red", {}, "sour SOUR sour and unheard"};
  const std::vector<Evidence> evidence = fruit.evidence(row, 10);
  ASSERT_THAT(evidence, ElementsAre(Field(&Evidence::value, "sour"), Field(&Evidence::value, "red"),
                                    Field(&Evidence::value, "and")));
  EXPECT_EQ(evidence[1].column, 0);
  EXPECT_NEAR(evidence[1].weight, std::log((1.0 / 3) / (3.0 / 5)), 1e-15);

  const Prediction prediction = fruit.predict(row);
  ASSERT_EQ(prediction.label, "lime");
  double log_odds = std::log(1.0 / 3);
  for (const Evidence& one : evidence) log_odds += one.weight;
  EXPECT_NEAR(log_odds, std::log(prediction.probabilities[1] / prediction.probabilities[0]), 1e-12);
  EXPECT_THAT(fruit.evidence({"red", 160, "crisp"}, 1),
              ElementsAre(Field(&Evidence::value, "160")));
}

TEST(NaiveBayes, RefusesBadInputAndStaysAsItWas) {
  NaiveBayes fruit = fruit_classifier();
  const std::string before = fruit.to_json();
  EXPECT_THAT([&] { fruit.learn({"red"}, "pear"); }, is_refused_with("3 cells"));
  EXPECT_THAT([&] { fruit.learn({"red", "heavy", {}}, "pear"); }, is_refused_with("\"grams\""));
  EXPECT_THAT([&] { fruit.learn({7, 150, {}}, "pear"); }, is_refused_with("\"colour\""));
  EXPECT_THAT([&] { fruit.merge(NaiveBayes({{"colour"}})); }, is_refused_with("same columns"));

  std::vector<std::string> names(NaiveBayes::most_classes);
  for (std::size_t k = 0; k < names.size(); ++k) names[k] = std::to_string(k);
  const std::vector<std::string_view> labels(names.begin(), names.end());
  const std::vector<double> grams(labels.size());
  EXPECT_THAT([&] { fruit.learn_batch({labels, grams, labels}, {}); }, is_refused_with("0 rows"));
  EXPECT_THAT([&] { fruit.learn_batch({labels, grams, labels}, labels); }, is_refused_with("1000"));
  fruit.learn({"red", 1, "unlabelled"}, "");
  EXPECT_EQ(fruit.to_json(), before);

  EXPECT_THAT([] { return NaiveBayes({{"x"}}).predict({"a"}); }, is_refused_with("nothing yet"));
  EXPECT_THAT([] { return NaiveBayes({{"x"}}, {.alpha = 0}); }, is_refused_with("alpha"));
  EXPECT_THAT([] { return NaiveBayes({{"x"}}, {.variance_floor = -1}); }, is_refused_with("floor"));
}

}  // namespace
}  // namespace lpexplain
