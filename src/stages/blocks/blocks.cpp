#include "stages/blocks/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <span>
#include <utility>

#include "base/progress.hpp"
#include "base/threads.hpp"
#include "model/calibration.hpp"
#include "stages/blocks/block_meter.hpp"
#include "stages/blocks/parity.hpp"
#include "stages/blocks/prediction.hpp"

namespace lpexplain {
namespace {

/// The shares of ordinary rows that may pass as clear, and that may get columns at all.
constexpr double clear_level = 0.01, named_level = 0.05;
/// A block's unit is the distance that this share of some rows of the sample exceeds in it. Where
/// most rows have twins that is 0, so the unit is at least a part of a deviation.
constexpr std::size_t unit_rows = 128;
constexpr double unit_share = 0.1;
constexpr float least_unit = 0.1F;
/// A column can go while this share of the row's squared distance in the whole block remains.
constexpr float kept_share = 0.5F;

constexpr std::size_t most_blocks = 256;
constexpr std::size_t rows_at_once = 4096;

/// The model's, and on a small table up to half of the rows, to reach `clear_level` if that can.
std::size_t block_control_count(const OrdinaryModel& model) {
  constexpr auto enough = static_cast<std::size_t>(1 / clear_level);
  return std::max(model.controls(), std::min(model.training().columns() / 2, enough));
}

/// The distinct blocks, the most dependent first.
std::vector<FeatureSet> propose_blocks(const Engine& engine, const OrdinaryModel& model) {
  const ColumnTerms terms(engine, model);
  std::vector<ProposedBlock> proposed = propose_by_prediction(terms);
  std::ranges::move(propose_by_parity(model, terms), std::back_inserter(proposed));
  std::ranges::stable_sort(proposed, std::greater(), &ProposedBlock::worth);
  std::vector<FeatureSet> blocks;
  for (ProposedBlock& block : proposed) {
    if (block.features.empty() || blocks.size() == most_blocks) break;
    if (std::ranges::count(blocks, block.features) == 0)
      blocks.push_back(std::move(block.features));
  }
  return blocks;
}

/// Where one row stands out the most.
struct Standing {
  std::size_t block = 0;
  float distance = unscored;
  float score = unscored;  ///< In the block's unit.
};

/// The blocks, and what the controls say of a row's best score in them.
class BlockSearch {
 public:
  BlockSearch(const Engine& engine, const OrdinaryModel& model, std::vector<FeatureSet> blocks)
      : BlockSearch(engine, view_of(model.training()), block_control_count(model),
                    std::move(blocks)) {}

  /// `queries` is features x rows, on the back end.
  void examine(View<const float> queries, std::span<BlockFinding> findings) const {
    const Calibration calibration(control_scores_);
    const float clear_bar = std::max(calibration.tail(clear_level).bar, 1.0F);
    const float named_bar = std::max(calibration.tail(named_level).bar, 1.0F);
    const std::vector<Standing> standings = best_of(distances_in_all(queries));

    std::vector<BlockProbe> suspects(shapes_.size());
    std::vector<float> least_distances(findings.size());
    for (std::size_t row = 0; row < findings.size(); ++row) {
      const auto [block, distance, score] = standings[row];
      findings[row].strength = score / clear_bar;
      if (score <= named_bar) continue;
      findings[row].clear = score > clear_bar && calibration.rarity(score) <= clear_level;
      suspects[block].rows.push_back(static_cast<std::int32_t>(row));
      least_distances[row] = distance * std::sqrt(kept_share);
    }
    for (std::size_t block = 0; block < shapes_.size(); ++block) {
      suspects[block].shape = shapes_[block];
    }
    while (true) {
      std::erase_if(suspects, [](const BlockProbe& probe) { return probe.rows.empty(); });
      for (const BlockProbe& probe : suspects) {
        for (const std::int32_t row : probe.rows) findings[row].features = probe.shape.features;
      }
      std::erase_if(suspects,
                    [](const BlockProbe& probe) { return probe.shape.features.size() == 1; });
      if (suspects.empty()) return;
      suspects = shed_a_column(queries, suspects, least_distances);
    }
  }

 private:
  BlockSearch(const Engine& engine, View<const float> ordinary, std::size_t controls,
              std::vector<FeatureSet> blocks)
      : meter_(engine,
               {ordinary.data + controls, ordinary.rows,
                std::min(ordinary.columns - controls, largest_block_sample), ordinary.stride}),
        shapes_(blocks.size()) {
    parallel_for(blocks.size(), [&](std::size_t block) {
      shapes_[block] = meter_.shape_of(std::move(blocks[block]));
    });
    // The units do not come from the controls, which would then stand out less than other rows.
    const auto queries =
        engine.matrix(ordinary.rows, std::min(ordinary.columns, controls + unit_rows));
    engine.copy(ordinary.first_columns(queries.columns), queries.view());
    const Matrix<float> distances = distances_in_all(queries);
    for (std::size_t block = 0; block < shapes_.size(); ++block) {
      const Calibration in_sample(distances.row(block).subspan(controls));
      units_.push_back(std::max(in_sample.tail(unit_share).bar, least_unit));
    }
    const std::vector<Standing> standings = best_of(distances);
    for (std::size_t row = 0; row < controls; ++row)
      control_scores_.push_back(standings[row].score);
  }

  /// Blocks x rows.
  [[nodiscard]] Matrix<float> distances_in_all(View<const float> queries) const {
    std::vector<BlockProbe> probes;
    for (const BlockShape& shape : shapes_) probes.push_back({shape, count_to(queries.columns)});
    Matrix<float> distances(shapes_.size(), queries.columns);
    std::ranges::copy(meter_.distances(queries, probes), distances.cells().begin());
    return distances;
  }

  [[nodiscard]] std::vector<Standing> best_of(const Matrix<float>& distances) const {
    std::vector<Standing> bests(distances.columns());
    for (std::size_t block = 0; block < distances.rows(); ++block) {
      for (std::size_t row = 0; row < bests.size(); ++row) {
        const float distance = distances(block, row), score = distance / units_[block];
        if (score > bests[row].score) bests[row] = {block, distance, score};
      }
    }
    return bests;
  }

  /// Moves each row to the block of one column less in which it is farthest, if far enough.
  [[nodiscard]] std::vector<BlockProbe> shed_a_column(
      View<const float> queries, std::span<const BlockProbe> suspects,
      std::span<const float> least_distances) const {
    std::vector<BlockProbe> narrower;
    for (const auto& [shape, rows] : suspects) {
      for (std::size_t k = 0; k < shape.features.size(); ++k) {
        narrower.push_back({shape.without(k), rows});
      }
    }
    const std::vector<float> distances = meter_.distances(queries, narrower);

    std::vector<float> farthest(least_distances.begin(), least_distances.end());
    std::vector<const BlockProbe*> chosen(farthest.size());
    auto distance = distances.begin();
    for (const BlockProbe& probe : narrower) {
      for (const std::int32_t row : probe.rows) {
        if (*distance > farthest[row]) chosen[row] = &probe;
        farthest[row] = std::max(farthest[row], *distance++);
      }
    }
    for (BlockProbe& probe : narrower) {
      std::erase_if(probe.rows, [&](std::int32_t row) { return chosen[row] != &probe; });
    }
    return narrower;
  }

  BlockMeter meter_;
  std::vector<BlockShape> shapes_;
  std::vector<float> units_;
  std::vector<float> control_scores_;
};

}  // namespace

std::vector<BlockFinding> find_block_causes(const Engine& engine, const OrdinaryModel& model,
                                            const Matrix<float>& scaled_outliers,
                                            const Indices& wanted) {
  std::vector<BlockFinding> findings(wanted.size());
  if (wanted.empty() || model.controls() == 0 || model.features() < narrowest_block) {
    return findings;
  }
  std::vector<FeatureSet> blocks = propose_blocks(engine, model);
  if (blocks.empty()) return findings;

  const BlockSearch search(engine, model, std::move(blocks));
  for (std::size_t first = 0; first < wanted.size(); first += rows_at_once) {
    check_stop(engine.context);
    const auto queries =
        engine.matrix(model.features(), std::min(rows_at_once, wanted.size() - first));
    engine.fill(queries, [&](View<float> values) {
      for (std::size_t feature = 0; feature < values.rows; ++feature) {
        for (std::size_t k = 0; k < values.columns; ++k) {
          values(feature, k) = scaled_outliers(feature, wanted[first + k]);
        }
      }
    });
    search.examine(queries, std::span(findings).subspan(first, queries.columns));
  }
  return findings;
}

}  // namespace lpexplain
