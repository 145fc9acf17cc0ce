// How good the default method's answers are, each figure a mean over five seeds.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "lpexplain/read.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

constexpr std::uint64_t seeds = 5;

using Labels = std::vector<std::size_t>;

double pairs_together(const Labels& first, const Labels& second) {
  std::map<std::pair<std::size_t, std::size_t>, double> seen;
  double pairs = 0;
  for (std::size_t k = 0; k < first.size(); ++k) pairs += seen[{first[k], second[k]}]++;
  return pairs;
}

double adjusted_rand_index(const Labels& truth, const Labels& found) {
  const Labels one_group(truth.size());
  const double in_truth = pairs_together(truth, one_group);
  const double in_found = pairs_together(found, one_group);
  const double by_chance = in_truth * in_found / pairs_together(one_group, one_group);
  return (pairs_together(truth, found) - by_chance) / ((in_truth + in_found) / 2 - by_chance);
}

TEST(Quality, TheRandIndexOfAWorkedExample) {
  EXPECT_NEAR(adjusted_rand_index({0, 0, 1, 2}, {0, 0, 1, 1}), 4.0 / 7, 1e-12);
  EXPECT_DOUBLE_EQ(adjusted_rand_index({0, 0, 1, 1}, {0, 1, 0, 1}), -0.5);
}

void expect_planted_groups(Fault kind, double least_index) {
  double mean_index = 0;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const PlantedTable planted = generate(
        {.kind = kind, .sizes = Labels(5, 40), .rows = 10'000, .features = 16, .seed = seed});
    const Explanation answer =
        explain(ArrayTable(planted.values), planted.outliers, {.seed = seed});
    EXPECT_EQ(answer.groups.size(), 5) << "seed " << seed;
    Labels found;
    for (const Outlier& outlier : answer.outliers) found.push_back(outlier.group);
    mean_index += adjusted_rand_index(planted.groups, found) / seeds;
  }
  fmt::print("adjusted Rand index {:.3f}\n", mean_index);
  EXPECT_GE(mean_index, least_index);
}

TEST(Quality, FindsFiveMarginalGroups) { expect_planted_groups(Fault::marginal, 0.98); }
TEST(Quality, FindsFiveHiddenGroups) { expect_planted_groups(Fault::hidden, 0.85); }

std::vector<std::string> data_lines(const std::filesystem::path& path) {
  std::istringstream text(read_file(path));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return {lines.begin() + 1, lines.end()};
}

// A HiCS row ends with the subspaces in which it was planted, such as "[5 6 7 8]; [26 27]; ".
std::vector<FeaturePair> planted_pairs(const std::string& line) {
  std::vector<FeaturePair> pairs;
  for (auto open = line.find('['); open != std::string::npos; open = line.find('[', open + 1)) {
    std::istringstream subspace(line.substr(open + 1));
    FeaturePair pair;
    if (subspace >> pair.first >> pair.second && subspace.peek() == ']') pairs.push_back(pair);
  }
  return pairs;
}

TEST(Quality, TheBestPairOfAHicsOutlierIsItsPlantedPair) {
  SKIP_WITHOUT_DATA();
  int asked = 0;
  int right = 0;
  for (const char* name : {"010_000", "020_002", "030_000", "050_000", "100_000"}) {
    const auto path = data_path(fmt::format("hics/synth_multidim_{}.csv", name));
    const Dataset data = read_table(path, {.columns = {.ignore = {"subspaces"}}});
    const std::vector<std::string> lines = data_lines(path);
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Explanation answer = explain(*data.table, data.outliers.value(), {.seed = seed});
      for (const Outlier& outlier : answer.outliers) {
        const std::vector<FeaturePair> truth = planted_pairs(lines[outlier.row]);
        asked += truth.empty() ? 0 : 1;
        right += static_cast<int>(std::ranges::count(truth, outlier.best_pair.value()));
      }
    }
  }
  fmt::print("{} of {} right\n", right, asked);
  EXPECT_GT(asked, 200);
  EXPECT_GE(right, 0.99 * asked);
}

TEST(Quality, FewPlotsIncriminateThePapersSixTables) {
  SKIP_WITHOUT_DATA();
  for (const std::string name : {"iris.csv", "mammography.mat", "breastw.mat", "pendigits.mat",
                                 "annthyroid.mat", "airquality.csv"}) {
    const Dataset data = read_table(data_path("paper/" + name));
    double one_plot = 0;
    double three_plots = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Explanation answer = explain(*data.table, data.outliers.value(), {.seed = seed});
      one_plot += answer.selection.incrimination.at(0) / seeds;
      three_plots += answer.selection.incrimination.at(2) / seeds;
    }
    fmt::print("{}: {:.3f} with 1 plot, {:.3f} with 3\n", name, one_plot, three_plots);
    EXPECT_GE(one_plot, 0.89) << name;
    EXPECT_GE(three_plots, 0.95) << name;
  }
}

}  // namespace
}  // namespace lpexplain::test
