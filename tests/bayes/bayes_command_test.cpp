#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "support/command.hpp"

namespace lpexplain::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class BayesCommand : public testing::Test {
 protected:
  void train(const std::filesystem::path& table, std::vector<std::string> options) const {
    options.insert(options.begin(), {"bayes", "train", table, "--model", model});
    const CommandResult trained = run_command(options);
    ASSERT_EQ(trained.status, 0) << trained;
  }

  [[nodiscard]] CommandResult predict(const std::string& table) const {
    return run_command({"bayes", "predict", model, "-"}, {.input = table});
  }

  /// Trains without every fifth line, from the first, and tests on those.
  [[nodiscard]] nlohmann::json hold_out(std::string_view data,
                                        const std::vector<std::string>& options) const {
    std::istringstream lines(read_file(data_path(data)));
    std::string kept, held_out;
    int number = 0;
    for (std::string line; std::getline(lines, line); ++number) {
      (number % 5 == 0 ? held_out : kept) += line + '\n';
    }
    train(folder.write("kept", kept), options);
    return nlohmann::json::parse(
        run_command({"bayes", "evaluate", "-", "--label", "x0", "--model", model, "--json", "-"},
                    {.input = held_out})
            .out);
  }

  TempFolder folder;
  std::string model = folder / "model.json";
  std::filesystem::path parcels = folder.write(
      "parcels.csv",
      "kg,route,late\n1,air,no\n2,air,no\n-999,sea,no\n8,sea,yes\n9,?,yes\n7,sea,yes\n");
};

TEST_F(BayesCommand, GivesTheTextbookAnswerOnTennis) {
  SKIP_WITHOUT_DATA();
  train(data_path("bayes/tennis.csv"), {"--label", "play"});
  EXPECT_THAT(predict("outlook,temperature,humidity,wind\nsunny,cool,high,strong\n").out,
              StartsWith("row,prediction,p_no,p_yes\n0,no,0.72006665"));
}

// The confusion matrices are those of scikit-learn's CategoricalNB and MultinomialNB.
TEST_F(BayesCommand, MatchesScikitLearnOnMushrooms) {
  SKIP_WITHOUT_DATA();
  const auto result =
      hold_out("bayes/agaricus-lepiota.data", {"--label=x0", "--no-default-missing"});
  EXPECT_EQ(result["confusion"].dump(), "[[840,2],[70,713]]");
  EXPECT_NEAR(result["accuracy"], 0.956, 0.0005);
}

TEST_F(BayesCommand, MatchesScikitLearnOnTextMessages) {
  SKIP_WITHOUT_DATA();
  const auto result = hold_out("bayes/SMSSpamCollection", {"--label=x0", "--text=x1"});
  EXPECT_EQ(result["confusion"].dump(), "[[955,4],[13,143]]");
  EXPECT_NEAR(result["accuracy"], 0.985, 0.0005);
}

TEST_F(BayesCommand, RemembersWhatMeantMissing) {
  train(parcels, {"--label", "late", "--missing", "-999", "--no-default-missing"});
  // The code says nothing, and "?" is a route that only a late parcel took.
  EXPECT_THAT(predict("route,kg\n?,-999\n").out, HasSubstr("0,yes,0.33333333333333"));
}

TEST_F(BayesCommand, ASpreadsheetsFileGivesTheSameModel) {
  train(folder.write("clean.csv", "kg,town,late\n1.5,Köln,no\n2.25,Köln,no\n8.5,Genève,yes\n"),
        {"--label", "late"});
  const std::string clean = read_file(model);
  train(folder.write("saved.csv",
                     "\xEF\xBB\xBFkg;town;late\r\n1,5;\"Köln\";no\r\n2,25;Köln;no\r\n"
                     "8,5;Genève;yes\r\n;;\r\n"),
        {"--label", "late"});
  EXPECT_EQ(read_file(model), clean);
}

TEST_F(BayesCommand, AKindGoesToAListUnlessAColumnHasThatName) {
  const auto table = folder.write("codes.csv", "a,b,\"b,c\",c,y\n1,2,3,4,p\n5,6,7,8,q\n");
  EXPECT_THAT(run_command({"bayes", "train", table, "--label=y", "--model", model, "--category=a,b",
                           "--category=b,c"})
                  .out,
              HasSubstr("Categories: a, b, b,c.\nNumbers: c.\n"));
}

TEST_F(BayesCommand, EvaluatePrintsAccuracyAndAConfusionMatrix) {
  const CommandResult result =
      run_command({"bayes", "evaluate", parcels, "--label", "late", "--folds", "3"});
  EXPECT_THAT(result.out, testing::AllOf(StartsWith("Accuracy 0."), HasSubstr("of 6 rows right"),
                                         HasSubstr("true \\ predicted  no  yes\n")));
}

TEST_F(BayesCommand, BadInputExitsWith2AndLosesNothing) {
  train(parcels, {"--label", "late"});
  const std::string saved = read_file(model);
  const auto expect_refusal = [](const CommandResult& result, const std::string& words) {
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(words));
    EXPECT_EQ(result.out, "");
  };
  expect_refusal(predict("kg,way\n1,air\n"), "\"route\"");
  expect_refusal(run_command({"bayes", "train", parcels, "--label=nope", "--model", model}),
                 "nope");
  expect_refusal(run_command({"bayes", "train", parcels, "--label=late", "--model", parcels}),
                 "parcels.csv");
  expect_refusal(run_command({"bayes", "predict", model, parcels, "--csv", model}), "model.json");
  expect_refusal(run_command({"bayes", "predict", folder / "absent", parcels}), "cannot open");
  expect_refusal(
      run_command({"bayes", "predict", folder.write("cut", saved.substr(0, 99)), parcels}),
      "damaged");
  EXPECT_EQ(read_file(model), saved);
}

}  // namespace
}  // namespace lpexplain::test
