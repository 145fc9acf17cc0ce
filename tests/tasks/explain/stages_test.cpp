#include "lpexplain/stages.hpp"

#include <gtest/gtest.h>

#include <set>

#include "base/lists.hpp"
#include "lpexplain/explain.hpp"
#include "lpexplain/generate.hpp"
#include "model/scores.hpp"

namespace lpexplain::test {
namespace {

void expect_the_chain_to_explain(Fault kind) {
  const PlantedTable planted =
      generate({.kind = kind, .sizes = {40, 25, 15}, .rows = 1500, .features = 8});
  const ArrayTable table(planted.values);
  // The public stages pass on pair scores, and no other evidence.
  const Options options{.seed = 7, .without = {Step::contrast, Step::blocks}};
  const Explanation whole = explain(table, planted.outliers, options);

  const auto scores = stages::score(table, planted.outliers, options);
  const auto vectors = stages::embed(scores.scaled, options);
  const auto similarity = stages::match(scores.top_pairs, vectors, options);
  const auto labels =
      stages::refine(scores, stages::cluster(similarity, options).candidates, options);
  const auto plots = stages::select(scores.scaled, labels, options);
  const auto verdicts = stages::judge(scores, labels, plots);

  // `explain` numbers the groups afresh, so each of its groups must go with one label.
  std::set<std::pair<std::size_t, std::int32_t>> namesakes;
  ASSERT_EQ(labels.size(), whole.outliers.size());
  for (std::size_t k = 0; k < labels.size(); ++k) {
    namesakes.emplace(whole.outliers[k].group, labels[k]);
    EXPECT_EQ(whole.outliers[k].rarity, verdicts.rarity[k]) << "outlier " << k;
    EXPECT_EQ(whole.outliers[k].clear.value(), verdicts.clear[k]) << "outlier " << k;
  }
  ASSERT_EQ(whole.groups.size(), 3);
  ASSERT_EQ(plots.pairs.size(), 3);
  ASSERT_EQ(namesakes.size(), 3);

  const std::vector<FeaturePair> pairs = all_pairs(whole.features.size());
  for (const auto& [group, label] : namesakes) {
    std::vector<FeaturePair> explained;
    std::vector<FeaturePair> chained;
    for (const Plot& plot : whole.groups[group].plots) explained.push_back(plot.features);
    for (const std::int32_t pair : plots.pairs[label]) chained.push_back(pairs[pair]);
    EXPECT_EQ(chained, explained) << "group " << group;
  }
}

TEST(Stages, ChainedTheyExplainMarginalGroups) { expect_the_chain_to_explain(Fault::marginal); }
TEST(Stages, ChainedTheyExplainHiddenGroups) { expect_the_chain_to_explain(Fault::hidden); }

}  // namespace
}  // namespace lpexplain::test
