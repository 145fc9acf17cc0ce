#include "stages/peers.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "lpexplain/stages.hpp"

namespace lpexplain::test {
namespace {

TEST(Score, ClassicScoresAreScikitLearns) {
  constexpr double sampling_noise = 0.005;  // With 10,000 trees on each side.
  const PeerValues file = peer_values("score");
  const auto values = peer_matrix<double>(file["rows"], file["copies"]);
  for (const PeerValues& each : file["cases"]) {
    SCOPED_TRACE(each["sample"]);
    const auto expected = peer_matrix<float>(each["scores"]);
    Outliers outliers{std::vector<RowNumber>(expected.rows())};
    std::iota(outliers.rows.begin(), outliers.rows.end(), 0);
    const auto distance = [&](Method method, std::size_t sample) {
      const Options options{.method = method,
                            .score = {.trees = file["trees"].get<std::size_t>(), .sample = sample}};
      return largest_difference(stages::score(ArrayTable(values), outliers, options).unscaled,
                                expected);
    };
    const std::size_t sample = each["sample"];
    EXPECT_LT(distance(Method::paper, sample), sampling_noise);
    // The bound tells this forest from its near relations.
    EXPECT_GT(distance(Method::refined, sample), 2 * sampling_noise);
    EXPECT_GT(distance(Method::paper, sample / 2), 2 * sampling_noise);
  }
}

}  // namespace
}  // namespace lpexplain::test
