#include "tasks/explain/evidence.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/progress.hpp"
#include "stages/blocks/blocks.hpp"

namespace lpexplain {

RankedPairs::RankedPairs(const Engine& engine, const Options& options, ScoredRows scored,
                         const RowSample& sample)
    : scored_(std::move(scored)),
      scores_(engine, scored_.of_outliers(), options.score.top_pairs),
      controls_(engine.download(scored_.of_controls())),
      evidence_{scores_, controls_, scored_.percentiles, row_kinds(sample.outliers).first_rows} {}

std::unique_ptr<RankedPairs> score_and_rank(const Engine& engine, const Options& options,
                                            const OrdinaryModel& model, const RowSample& sample,
                                            bool screens) {
  if (model.features() < 2) return nullptr;
  ScoredRows scored = score_outliers(engine, options, model, sample, screens);

  const Progress progress(engine.context, "rank");
  auto pairs = std::make_unique<RankedPairs>(engine, options, std::move(scored), sample);
  progress.finish();
  return std::ranges::max(pairs->evidence().scores.best()) == unscored ? nullptr : std::move(pairs);
}

RowBlocks find_blocks(const Engine& engine, const OrdinaryModel& model, const TableSample& sample,
                      const PairEvidence& pairs, const Symptoms& symptoms,
                      std::span<const Combination> known) {
  const float alone = pairs.controls.at_best().tail(0.02).bar;
  const std::vector<bool> unexplained = find_unexplained(symptoms, known);
  Indices wanted = count_to(sample.rows.size());
  std::erase_if(wanted, [&](std::int32_t outlier) {
    return !unexplained[outlier] || pairs.scores.best()[outlier] > alone;
  });
  RowBlocks blocks(sample.rows.size());
  if (wanted.empty()) return blocks;
  const std::vector<BlockFinding> found =
      find_block_causes(engine, model, model.scaled({{sample.values.outliers}}), wanted);
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    if (!found[k].clear) continue;
    for (const std::size_t feature : found[k].features)
      blocks[wanted[k]].push_back(sample.usable.columns[feature]);
  }
  return blocks;
}

std::vector<Combination> combinations_of(const RowBlocks& blocks) {
  std::map<std::vector<ColumnNumber>, Indices> members;
  for (const std::int32_t outlier : count_to(blocks.size())) {
    if (!blocks[outlier].empty()) members[blocks[outlier]].push_back(outlier);
  }
  std::vector<Combination> combinations;
  for (const auto& [columns, rows] : members) {
    // Chance gives one row in a hundred a block, but seldom gives several the same.
    if (200 * rows.size() < blocks.size()) continue;
    Combination& block =
        combinations.emplace_back(Combination{columns, std::vector<float>(blocks.size())});
    for (const std::int32_t row : rows) block.strengths[row] = 2 * plain_strength;
  }
  return combinations;
}

}  // namespace lpexplain
