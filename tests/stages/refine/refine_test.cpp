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

TEST(Refine, MovesOutliersToTheGroupWhosePairShowsThemBest) {
  const Alike first{20, {{ab, 0.9F}, {cd, 0.75F}}};
  const Alike second{.count = 20, .scores = {{ab, 0.75F}, {cd, 0.9F}}, .start = 1};
  EXPECT_EQ(groups_for({first, second, {5, second.scores}}), "ABB");
}

TEST(Refine, KeepsTwoGroupsOnlyIfEachLeadsByFiveHundredths) {
  const auto with_lead = [](float lead) {
    return groups_for(
        {{20, {{ab, 0.3F + lead}}}, {.count = 20, .scores = {{cd, 0.3F + lead}}, .start = 1}});
  };
  EXPECT_EQ(with_lead(0.04F), "AA");
  EXPECT_EQ(with_lead(0.06F), "AB");
}

TEST(Refine, AGroupThatAnotherPlotShowsFairlyWellMustBeWorthItsPrice) {
  const auto beside_a_hundred = [](std::size_t count) {
    return groups_for(
        {{100, {{ab, 0.9F}}}, {.count = count, .scores = {{ab, 0.75F}, {cd, 0.9F}}, .start = 1}});
  };
  EXPECT_EQ(beside_a_hundred(8), "AA");
  EXPECT_EQ(beside_a_hundred(12), "AB");
}

TEST(Refine, ExchangesAPairWhereThatGainsOnlyIfRowsMoveToo) {
  EXPECT_EQ(groups_for({{10, {{ab, 0.9F}}},
                        {10, {{ab, 0.78F}, {bd, 0.9F}}},
                        {.count = 10, .scores = {{cd, 0.9F}, {bd, 0.89F}}, .start = 1}}),
            "ABB");
}

TEST(Refine, PlainlyOddRowsOutweighMoreRowsThatAreBarelyOdd) {
  EXPECT_EQ(groups_for({{20, {{ab, 0.9F}}},
                        {.count = 10, .scores = {{ab, 0.6F}, {cd, 0.9F}}, .start = 1},
                        {25, {{ab, 0.31F}, {bd, 0.45F}}}},
                       {.groups = {.count = 2}}),
            "ABA");
}

TEST(Refine, ThreeOutliersThatNoPlotShowsGetAGroup) {
  EXPECT_EQ(groups_for({{200, {{ab, 0.9F}}}, {3, {{cd, 0.9F}}}}), "AB");
  EXPECT_EQ(groups_for({{200, {{ab, 0.9F}}}, {2, {{cd, 0.9F}}}}), "AA");
}

TEST(Refine, SplitsHighFromLowAndOneColumnFromAnother) {
  const Alike high{20, {{ab, 0.9F}}, {1, 0.5, 0.5, 0.5}};
  EXPECT_EQ(groups_for({high, {20, high.scores, {0, 0.5, 0.5, 0.5}}}), "AB");
  EXPECT_EQ(groups_for({high, {20, high.scores, {0.5, 1, 0.5, 0.5}}}), "AB");
  EXPECT_EQ(groups_for({high, {20, high.scores, {1, 1, 0.5, 0.5}}}), "AA");
}

TEST(Refine, JoinsGroupsThatAreFarOutInTheSameOneColumn) {
  const auto with_a_at = [](float first, float second) {
    return groups_for({{20, {{ab, 0.9F}}, {first, 0.2F, 0.2F, 0.5}},
                       {20, {{ac, 0.9F}}, {second, 0.7F, 0.7F, 0.5}, 1}});
  };
  EXPECT_EQ(with_a_at(1, 1), "AA");
  EXPECT_EQ(with_a_at(1, 0), "AB");
  EXPECT_EQ(with_a_at(0.9F, 0.9F), "AB");
}

TEST(Refine, MovesAnOutlierThatLiesAmongAGroupWhereNoOrdinaryRowDoes) {
  const auto with_b_at = [](float b) {
    const std::vector<float> place{0.9F, b, 0.5, 0.5};
    return groups_for({{20, {{ab, 0.9F}}, place},
                       {20, {{cd, 0.9F}}, {0.5, 0.5, 0.9F, 0.1F}, 1},
                       {1, {{ab, 0.8F}, {cd, 0.9F}}, place, 1}});
  };
  EXPECT_EQ(with_b_at(0.1F), "ABA");
  EXPECT_EQ(with_b_at(0.9F), "ABB");
}

TEST(Refine, PlacesAnewTheOneOrTwoRowsThatAMoveLeavesBehind) {
  const auto leaving = [](std::size_t count) {
    const std::vector<float> place{0.9F, 0.1F, 0.1F, 0.1F};
    return groups_for({{20, {{ab, 0.9F}}, place},
                       {20, {{cd, 0.9F}}, {0.5, 0.5, 0.9F, 0.1F}, 1},
                       {10, {{bd, 0.9F}, {ab, 0.8F}}, place, 2},
                       {count, {{bd, 0.9F}, {cd, 0.8F}}, {0.5, 0.5, 0.5, 0.5}, 2}});
  };
  EXPECT_EQ(leaving(2), "ABAB");
  EXPECT_EQ(leaving(3), "ABAC");
}

TEST(Refine, AFixedCountIsNeitherDissolvedNorAddedToNorSplit) {
  EXPECT_EQ(groups_for({{20, {{ab, 0.34F}}}, {20, {{cd, 0.34F}}}}, {.groups = {.count = 2}}), "AB");
  const Options one{.groups = {.count = 1}};
  EXPECT_EQ(groups_for({{20, {{ab, 0.9F}}}, {10, {{cd, 0.9F}}}}, one), "AA");
  EXPECT_EQ(
      groups_for({{20, {{ab, 0.9F}}, {1, 1, 0.5, 0.5}}, {20, {{ab, 0.9F}}, {0, 0, 0.5, 0.5}}}, one),
      "AA");
}

TEST(Refine, AnOutlierThatNoGroupsPlotCanDrawGetsItsOwnGroupOrNone) {
  const Alike without_a{1, {{ab, NAN}, {ac, NAN}, {ad, NAN}, {cd, 0.5}}, {NAN, 0.5, 0.5, 0.5}};
  Alike without_any{1, {}, std::vector(4, NAN)};
  for (const PairOfFour pair : {ab, ac, ad, bc, bd, cd}) without_any.scores[pair] = NAN;
  EXPECT_EQ(groups_for({{50, {{ab, 0.9F}}}, without_a, without_any}), "AB-");
}

}  // namespace
}  // namespace lpexplain::test
