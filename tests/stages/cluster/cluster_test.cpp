#include <gmock/gmock.h>

#include <algorithm>

#include "lpexplain/stages.hpp"

namespace lpexplain::test {
namespace {

/// Outlier k is in block k % 3. It is 1 alike with its own block, and `across` with the others.
Matrix<float> three_blocks(std::size_t outliers, float across) {
  Matrix<float> similarity(outliers, outliers, across);
  for (std::size_t a = 0; a < outliers; ++a) {
    for (std::size_t b = a % 3; b < outliers; b += 3) similarity(a, b) = 1;
  }
  return similarity;
}

void expect_three_blocks(const stages::Labels& labels) {
  EXPECT_THAT(std::span(labels).first(3), testing::UnorderedElementsAre(0, 1, 2));
  for (std::size_t k = 3; k < labels.size(); ++k) EXPECT_EQ(labels[k], labels[k % 3]) << k;
}

TEST(Cluster, GivesACandidateForEachCountFromTwoToTwenty) {
  EXPECT_EQ(stages::cluster(three_blocks(30, 0.2F)).candidates.size(), 19);
  EXPECT_EQ(stages::cluster(three_blocks(6, 0.2F)).candidates.size(), 5);
  EXPECT_EQ(stages::cluster(three_blocks(30, 0.2F), {.groups = {.most = 4}}).candidates.size(), 3);
}

TEST(Cluster, TheTrueCountLiesOnTheAxesAndALargerOneDoesNot) {
  const stages::Clustering found = stages::cluster(three_blocks(30, 0.2F), {.groups = {.most = 5}});
  expect_three_blocks(found.candidates.at(1).labels);
  EXPECT_NEAR(found.candidates.at(1).cost, 1, 1e-3);
  EXPECT_GT(found.candidates.at(3).cost, 1.02);
}

TEST(Cluster, AFixedCountGivesThatCandidateAlone) {
  const stages::Clustering found =
      stages::cluster(three_blocks(30, 0.2F), {.groups = {.count = 3}});
  ASSERT_EQ(found.candidates.size(), 1);
  expect_three_blocks(found.candidates[0].labels);
}

// A row of A has 9 ones and 20 halves. A difference of two blocks takes 9 - 5 of those 19.
TEST(Cluster, LocalScalingSeparatesBlocksThatThePlainAffinityJoins) {
  const auto eigenvalues = [](Method method) {
    return stages::cluster(three_blocks(30, 0.5), {.method = method, .groups = {.most = 4}})
        .eigenvalues;
  };
  const auto near = testing::FloatNear(1e-4F);
  EXPECT_THAT(eigenvalues(Method::paper),
              testing::Pointwise(near, {1.0F, 4.0F / 19, 4.0F / 19, -1.0F / 19}));
  EXPECT_THAT(eigenvalues(Method::refined),
              testing::Pointwise(near, {1.0F, 1.0F, 1.0F, -1.0F / 9}));
}

}  // namespace
}  // namespace lpexplain::test
