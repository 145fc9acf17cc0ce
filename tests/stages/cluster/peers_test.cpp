#include "stages/peers.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "lpexplain/stages.hpp"

namespace lpexplain::test {
namespace {

Matrix<float> similarity_of_points(const PeerValues& file, std::size_t size, bool apart) {
  const auto points = peer_matrix<float>(file["points"]);
  const stages::Labels groups = file["groups"];
  Matrix<float> similarity(size, size);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) {
      if (apart && groups[a] != groups[b]) continue;
      const auto gap = [&](std::size_t axis) { return points(a, axis) - points(b, axis); };
      similarity(a, b) = 1 / (1 + std::hypot(gap(0), gap(1), gap(2)));
    }
  }
  return similarity;
}

TEST(Cluster, EigenvaluesAreADenseSolvers) {
  const PeerValues file = peer_values("cluster");
  for (const PeerValues& each : file["cases"]) {
    const stages::Clustering found =
        stages::cluster(similarity_of_points(file, each["size"], each["apart"]),
                        {.method = each["local"] ? Method::refined : Method::paper});
    const std::vector<float> expected = each["eigenvalues"];
    EXPECT_THAT(found.eigenvalues, testing::Pointwise(testing::FloatNear(1e-4F), expected)) << each;
  }
}

TEST(Cluster, FiveDisconnectedGroupsGiveEigenvalue1FiveTimesAndComeApart) {
  const PeerValues file = peer_values("cluster");
  const stages::Labels truth = file["groups"];
  const stages::Clustering found =
      stages::cluster(similarity_of_points(file, truth.size(), true), {.method = Method::paper});
  EXPECT_EQ(std::ranges::count_if(found.eigenvalues, [](float value) { return value > 0.9999F; }),
            5);
  const stages::Labels& five = found.candidates.at(3).labels;
  for (std::size_t k = 0; k < truth.size(); ++k) {
    ASSERT_EQ(std::ranges::find(five, five[k]) - five.begin(),
              std::ranges::find(truth, truth[k]) - truth.begin());
  }
}

}  // namespace
}  // namespace lpexplain::test
