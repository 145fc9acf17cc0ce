// Which groups come out for which scores and places.

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <string>

#include "lpexplain/stages.hpp"
#include "model/hand_made.hpp"

namespace lpexplain::test {
namespace {

/// The pairs of the four columns a to d.
enum PairOfFour : std::uint8_t { ab, ac, ad, bc, bd, cd };

/// Outliers that are all alike.
struct Alike {
  std::size_t count;
  std::map<PairOfFour, float> scores;  ///< 0.3 in the other pairs.
  std::vector<float> percentiles = {0.5, 0.5, 0.5, 0.5};
  std::int32_t start = 0;  ///< Their group in the candidate.
};

/// A letter for the group of each kind, in order of appearance: "-" for no group, and "?" for a
/// kind that was torn apart. The controls lie on the diagonal of every plot.
std::string groups_for(const std::vector<Alike>& kinds, const Options& options = {}) {
  constexpr std::size_t controls = 200;
  std::vector<EqualRows<float>> scores, places;
  stages::Candidate candidate;
  for (const Alike& kind : kinds) {
    scores.push_back({kind.count, std::vector(6, 0.3F)});
    for (const auto& [pair, score] : kind.scores) scores.back().cells[pair] = score;
    places.push_back({kind.count, kind.percentiles});
    candidate.labels.insert(candidate.labels.end(), kind.count, kind.start);
  }
  for (std::size_t k = 0; k < controls; ++k) {
    places.push_back({1, std::vector(4, static_cast<float>(k) / controls)});
  }
  const stages::Labels labels = stages::refine({.unscaled = repeated(scores),
                                                .controls = Matrix<float>(controls, 6, 0.3F),
                                                .percentiles = transpose(repeated(places))},
                                               {candidate}, options);
  std::string letters;
  std::map<std::int32_t, char> names{{no_group, '-'}};
  auto first = labels.begin();
  for (const Alike& kind : kinds) {
    const auto last = first + static_cast<std::ptrdiff_t>(kind.count);
    const char name = names.try_emplace(*first, 'A' + names.size() - 1).first->second;
    letters += std::equal(first + 1, last, first) ? name : '?';
    first = last;
  }
  return letters;
}

/// Outliers that are far out in one column, and lie in the middle of the others.
Alike far_in(std::size_t count, std::size_t column, float percentile = 1, std::int32_t start = 0) {
  Alike kind{count, {{column < 2 ? ab : cd, 0.9F}}};
  kind.percentiles[column] = percentile;
  kind.start = start;
  return kind;
}

TEST(Refine, TellsApartCrowdsThatOnlyTheirPlotsShow) {
  const Alike first{20, {{ab, 0.9F}}};
  const Alike second{.count = 20, .scores = {{cd, 0.9F}}, .start = 1};
  EXPECT_EQ(groups_for({first, second}), "AB");
  EXPECT_EQ(groups_for({first, second, {5, second.scores}}), "ABB");
}

TEST(Refine, SplitsHighFromLowAndOneColumnFromAnother) {
  EXPECT_EQ(groups_for({far_in(20, 0), far_in(20, 0, 0)}), "AB");
  EXPECT_EQ(groups_for({far_in(20, 0), far_in(20, 1)}), "AB");
}

TEST(Refine, JoinsGroupsThatAreFarOutInTheSameOneColumn) {
  const auto with_a_at = [](float first, float second) {
    return groups_for({{20, {{ab, 0.9F}}, {first, 0.2F, 0.2F, 0.5}},
                       {20, {{ac, 0.9F}}, {second, 0.7F, 0.7F, 0.5}, 1}});
  };
  EXPECT_EQ(with_a_at(1, 1), "AA");
  EXPECT_EQ(with_a_at(1, 0), "AB");
  EXPECT_EQ(with_a_at(0.7F, 0.7F), "AB");
}

TEST(Refine, MovesOutliersThatAProposalMisplaced) {
  EXPECT_EQ(groups_for({far_in(20, 0), far_in(20, 2, 1, 1), far_in(5, 2)}), "ABB");
}

TEST(Refine, OutliersOfWhichNothingSpeaksLieTogether) {
  EXPECT_EQ(groups_for({far_in(20, 0), {20, {{ab, 0.3F}}}, {.count = 20, .start = 1}}), "ABB");
}

TEST(Refine, AGroupMustBeWorthItsPrice) {
  EXPECT_EQ(groups_for({far_in(200, 0), far_in(1, 2, 1, 1)}), "AA");
  EXPECT_EQ(groups_for({far_in(200, 0), far_in(8, 2)}), "AB");
}

TEST(Refine, ThreeOutliersWithACauseOfTheirOwnGetAGroup) {
  EXPECT_EQ(groups_for({far_in(200, 0), far_in(3, 2)}), "AB");
}

TEST(Refine, AFixedCountIsNeitherDissolvedNorAddedTo) {
  EXPECT_EQ(groups_for({far_in(200, 0), far_in(1, 2)}, {.groups = {.count = 2}}), "AB");
  EXPECT_EQ(groups_for({far_in(20, 0), far_in(20, 2)}, {.groups = {.count = 1}}), "AA");
}

TEST(Refine, TheLikestGroupsJoinToKeepWithinTheMost) {
  const std::vector kinds{far_in(30, 0), far_in(30, 2), far_in(30, 0, 0)};
  EXPECT_EQ(groups_for(kinds), "ABC");
  EXPECT_EQ(groups_for(kinds, {.groups = {.most = 2}}), "ABA");
}

TEST(Refine, OutliersThatNoPlotCanDrawStillGetAGroup) {
  Alike without_any{10, {}, std::vector(4, NAN)};
  for (const PairOfFour pair : {ab, ac, ad, bc, bd, cd}) without_any.scores[pair] = NAN;
  EXPECT_EQ(groups_for({far_in(50, 0), without_any}), "AB");
}

}  // namespace
}  // namespace lpexplain::test
