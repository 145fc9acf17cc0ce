#include "cli/explain_run.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <stdexcept>

namespace lpexplain::test {
namespace {

using nlohmann::json;

void expect_share(const json& figure) {
  ASSERT_TRUE(figure.is_number()) << figure;
  EXPECT_THAT(figure.get<double>(), testing::AllOf(testing::Ge(0), testing::Le(1)));
}

void expect_feature_pair(const json& pair, const json& answer) {
  ASSERT_EQ(pair.size(), 2) << pair;
  EXPECT_NE(pair[0], pair[1]);
  for (const json& name : pair) EXPECT_THAT(answer.at("features"), testing::Contains(name));
}

std::vector<RowNumber> members(const json& group, const json& answer) {
  std::vector<RowNumber> rows;
  for (const json& outlier : answer.at("outliers")) {
    if (outlier.at("group") == group.at("id")) rows.push_back(outlier.at("row"));
  }
  return rows;
}

void expect_valid(const json& answer) {
  std::size_t grouped = 0;
  for (const json& group : answer.at("groups")) {
    EXPECT_GT(group.at("size"), 0);
    EXPECT_EQ(group.at("size"), members(group, answer).size());
    grouped += group.at("size").get<std::size_t>();
    EXPECT_FALSE(group.at("plots").empty());
    for (const json& plot : group.at("plots")) {
      expect_feature_pair(plot.at("features"), answer);
      expect_share(plot.at("weight"));
      expect_share(plot.at("incrimination"));
    }
  }
  EXPECT_EQ(grouped, answer.at("outliers").size());
  for (const json& outlier : answer.at("outliers")) {
    expect_feature_pair(outlier.at("best_pair"), answer);
    expect_feature_pair(outlier.at("shown_pair"), answer);
    expect_share(outlier.at("score"));
  }
  for (const json& figure : answer.at("incrimination")) expect_share(figure);
  EXPECT_TRUE(std::is_sorted(answer.at("incrimination").begin(), answer.at("incrimination").end()));
}

json valid_answer(const CommandResult& result) {
  if (result.status != 0) throw std::runtime_error(testing::PrintToString(result));
  json answer = json::parse(result.out);
  expect_valid(answer);
  return answer;
}

}  // namespace

std::string example_path() { return source_path("examples/pumps.csv"); }

std::string labelled_csv(const PlantedTable& table) {
  std::string csv;
  for (std::size_t column = 0; column < table.values.columns(); ++column) {
    csv += fmt::format("x{},", column);
  }
  csv += "outlier\n";
  for (std::size_t row = 0; row < table.values.rows(); ++row) {
    const bool odd = std::ranges::binary_search(table.outliers.rows, static_cast<RowNumber>(row));
    csv += fmt::format("{},{:d}\n", fmt::join(table.values.row(row), ","), odd);
  }
  return csv;
}

CommandResult run_explain(const PlantedTable& table, Arguments options) {
  options.insert(options.begin(), {"explain", "-"});
  return run_command(options, {.input = labelled_csv(table)});
}

json explain_json(const PlantedTable& table, Arguments options) {
  options.insert(options.end(), {"--json", "-"});
  json answer = valid_answer(run_explain(table, options));
  std::vector<RowNumber> rows;
  for (const json& outlier : answer.at("outliers")) rows.push_back(outlier.at("row"));
  EXPECT_EQ(rows, table.outliers.rows);
  return answer;
}

json explain_json(const std::string& path, Arguments options) {
  options.insert(options.begin(), {"explain", path, "--json", "-"});
  return valid_answer(run_command(options));
}

json groups_and_plots(const json& answer, std::size_t most) {
  json groups = json::array();
  for (const json& group : answer.at("groups")) {
    json plots = json::array();
    for (const json& plot : group.at("plots")) {
      if (plots.size() < most) plots.push_back(plot.at("features"));
    }
    groups.push_back({{"rows", members(group, answer)}, {"plots", plots}});
  }
  return groups;
}

}  // namespace lpexplain::test
