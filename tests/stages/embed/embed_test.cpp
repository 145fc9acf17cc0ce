#include "stages/embed/embed.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "lpexplain/stages.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

/// Pairs 0 to 2 show half of the outliers, and pairs 3 to 5 the rest.
Matrix<float> two_kinds_of_pair() {
  return repeated({{50, {1, 1, 1, 0, 0, 0}}, {50, {0, 0, 0, 1, 1, 1}}});
}

double distance_between(const Matrix<float>& vectors, std::size_t a, std::size_t b) {
  double distance = 0;
  for (std::size_t k = 0; k < vectors.columns(); ++k) {
    distance = std::hypot(distance, vectors(a, k) - vectors(b, k));
  }
  return distance;
}

TEST(Embed, PairsThatScoreTheOutliersAlikeLieCloser) {
  const Matrix<float> vectors = stages::embed(two_kinds_of_pair());
  ASSERT_EQ(vectors.rows(), 6);
  EXPECT_EQ(vectors.columns(), 128);
  double farthest_alike = 0, nearest_unlike = INFINITY;
  for (std::size_t a = 0; a < 6; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double distance = distance_between(vectors, a, b);
      if (a / 3 == b / 3) {
        farthest_alike = std::max(farthest_alike, distance);
      } else {
        nearest_unlike = std::min(nearest_unlike, distance);
      }
    }
  }
  EXPECT_LT(farthest_alike, nearest_unlike);
}

TEST(Embed, RepeatsExactlyForASeedAtAnyThreadCount) {
  const Matrix<float> vectors = stages::embed(two_kinds_of_pair(), {.seed = 1}, {.threads = 1});
  EXPECT_EQ(stages::embed(two_kinds_of_pair(), {.seed = 1}, {.threads = 3}), vectors);
  EXPECT_NE(stages::embed(two_kinds_of_pair(), {.seed = 2}), vectors);
}

TEST(Embed, InACompleteGraphPMattersAndQDoesNot) {
  const Matrix<float> vectors = stages::embed(two_kinds_of_pair());
  EXPECT_NE(stages::embed(two_kinds_of_pair(), {.embed = {.p = 4}}), vectors);
  EXPECT_EQ(stages::embed(two_kinds_of_pair(), {.embed = {.q = 4}}), vectors);
}

TEST(Embed, OfMoreThan256PairsOnlyThoseInSomeListGetAVector) {
  const auto lists = rows_of<std::int32_t>({{200, 3}, {3, 17}});
  EXPECT_EQ(pairs_to_embed(lists, 256), count_to(256));
  EXPECT_EQ(pairs_to_embed(lists, 257), (Indices{3, 17, 200}));

  Matrix<float> scores(2, 257);
  scores(0, 200) = scores(1, 17) = 1;
  const Matrix<float> vectors = stages::embed(scores, {.score = {.top_pairs = 1}});
  for (std::size_t pair = 0; pair < 257; ++pair) {
    EXPECT_EQ(std::isnan(vectors(pair, 0)), pair != 17 && pair != 200) << pair;
  }
}

TEST(Embed, KeepsThe2000PairsThatAreListedMost) {
  Matrix<std::int32_t> lists(2101, 1, 2099);
  std::ranges::copy(count_to(2100), lists.cells().begin());
  const Indices kept = pairs_to_embed(lists, 3000);
  ASSERT_EQ(kept.size(), 2000);
  EXPECT_EQ(kept.back(), 2099);
}

}  // namespace
}  // namespace lpexplain::test
