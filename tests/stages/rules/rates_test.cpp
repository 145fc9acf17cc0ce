// Tables in which any row may fail, and a cause only raises the rate.

#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "data/mixed_table.hpp"
#include "lpexplain/explain.hpp"
#include "runtime/random.hpp"

namespace lpexplain::test {
namespace {

using testing::ElementsAre;

struct Call {
  std::string site;
  double model, line;  ///< Codes.
};

constexpr ColumnNumber model_column = 0, site_column = 2;
constexpr double background = 0.01;

/// `rate_of` may change the call.
Explanation explain_calls(const std::function<double(Call&, RowNumber)>& rate_of) {
  const std::array sites{"east", "north", "port", "south", "west"};
  RandomStream random(1, Purpose::generated_table, 0);
  const auto code = [&] { return static_cast<int>(5 * random.unit()); };
  std::vector<double> models, lines;
  MixedTable::Words words;
  Outliers outliers;
  for (RowNumber row = 0; row < 60'000; ++row) {
    Call call{sites.at(code()), 10.0 * code(), 10.0 * code()};
    if (random.unit() < rate_of(call, row)) outliers.rows.push_back(row);
    models.push_back(call.model);
    lines.push_back(call.line);
    words.emplace_back(call.site);
  }
  return explain(MixedTable({{"model", models}, {"line", lines}}, {{"site", words}}), outliers);
}

std::vector<std::string> rules_in(const Explanation& explanation) {
  std::vector<std::string> rules;
  for (const Group& group : explanation.groups) {
    if (group.reason.rule) rules.push_back(group.reason.rule.value_or(Rule()).text);
  }
  return rules;
}

TEST(RaisedRate, ARuleNamesAllThatIsHitAndTheSignsItsWorstPart) {
  const Explanation explanation = explain_calls([](const Call& call, RowNumber) {
    return call.site != "port" ? background : call.model == 20 ? 0.5 : 0.022;
  });
  EXPECT_THAT(rules_in(explanation), ElementsAre("site is port"));
  EXPECT_THAT(explanation.groups.at(0).reason.columns, ElementsAre(site_column, model_column));
}

TEST(RaisedRate, BothConditionsStayIfNothingElseIsHit) {
  const Explanation explanation = explain_calls([](const Call& call, RowNumber) {
    return call.site == "port" && call.model == 20 ? 0.5 : background;
  });
  EXPECT_THAT(rules_in(explanation), ElementsAre("model is 20 and site is port"));
}

TEST(RaisedRate, TwoCausesAtOneSiteAreNotBlamedOnTheSite) {
  const Explanation explanation = explain_calls([](const Call& call, RowNumber) {
    return call.site == "port" && (call.model == 20 || call.line == 30) ? 0.4 : background;
  });
  EXPECT_THAT(rules_in(explanation), testing::IsSupersetOf({"model is 20 and site is port",
                                                            "line is 30 and site is port"}));
  EXPECT_THAT(rules_in(explanation), testing::Not(testing::Contains("site is port")));
}

TEST(RaisedRate, ARareCodeAmongThousandsOfOutliersLeavesTheColumnOneOfCodes) {
  const Explanation explanation = explain_calls([](Call& call, RowNumber row) {
    if (row >= 1 && row <= 8) {
      call.model = 100.0 + static_cast<double>(row);
      return 1.0;
    }
    return call.model == 20 ? 0.9 : background;
  });
  EXPECT_EQ(rules_in(explanation).at(0), "model is 20");
}

}  // namespace
}  // namespace lpexplain::test
