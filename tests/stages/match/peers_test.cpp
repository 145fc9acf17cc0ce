#include "stages/peers.hpp"

#include <gmock/gmock.h>

#include "lpexplain/stages.hpp"

namespace lpexplain::test {
namespace {

TEST(Match, SimilaritiesAreScipysAndBruteForces) {
  const PeerValues file = peer_values("match");
  for (const PeerValues& each : file["cases"]) {
    const auto top_pairs = peer_matrix<std::int32_t>(each["top_pairs"]);
    const Matrix<float> found = stages::match(top_pairs, peer_matrix<float>(file["vectors"]),
                                              {.match = {.phi = each["phi"]}});
    for (const auto& solved : each["similarity"].items()) {
      EXPECT_LT(largest_difference(found, peer_matrix<float>(solved.value())), 2e-6)
          << solved.key() << ", l = " << top_pairs.columns();
    }
  }
}

}  // namespace
}  // namespace lpexplain::test
