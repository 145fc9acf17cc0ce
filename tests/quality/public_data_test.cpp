// How good the default method's answers are on public data.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "lpexplain/explain.hpp"
#include "lpexplain/read.hpp"
#include "quality/measures.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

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

TEST(PublicData, TheBestPairOfAHicsOutlierIsItsPlantedPair) {
  SKIP_WITHOUT_DATA();
  int asked = 0;
  int right = 0;
  for (const char* name : {"010_000", "020_002", "030_000", "050_000", "100_000"}) {
    const auto path = data_path(fmt::format("hics/synth_multidim_{}.csv", name));
    const Dataset data = read_table(path, {.columns = {.ignore = {"subspaces"}}});
    const std::vector<std::string> lines = data_lines(path);
    const bool is_wide = data.table->info().features.size() >= 100;
    for (std::uint64_t seed = 0; seed < (is_wide ? 1 : seeds); ++seed) {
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

double mean_agreement(const std::vector<Labels>& groupings) {
  double sum = 0;
  int count = 0;
  for (std::size_t second = 1; second < groupings.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first, ++count) {
      sum += adjusted_rand_index(groupings[first], groupings[second]);
    }
  }
  return sum / count;
}

TEST(PublicData, FewPlotsIncriminateThePapersSixTablesAndTheirGroupsAreStable) {
  SKIP_WITHOUT_DATA();
  int stable = 0;
  for (const std::string name : {"iris.csv", "mammography.mat", "breastw.mat", "pendigits.mat",
                                 "annthyroid.mat", "airquality.csv"}) {
    const Dataset data = read_table(data_path("paper/" + name));
    double one_plot = 0;
    double three_plots = 0;
    std::vector<Labels> groupings;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const Explanation answer = explain(*data.table, data.outliers.value(), {.seed = seed});
      one_plot += answer.selection.incrimination.at(0) / seeds;
      three_plots += answer.selection.incrimination.at(2) / seeds;
      groupings.push_back(groups_of(answer));
    }
    stable += mean_agreement(groupings) >= 0.85 ? 1 : 0;
    fmt::print("{}: {:.3f} with 1 plot, {:.3f} with 3, {:.3f} between seeds\n", name, one_plot,
               three_plots, mean_agreement(groupings));
    EXPECT_GE(one_plot, 0.89) << name;
    EXPECT_GE(three_plots, 0.95) << name;
  }
  EXPECT_GE(stable, 5);
}

}  // namespace
}  // namespace lpexplain::test
