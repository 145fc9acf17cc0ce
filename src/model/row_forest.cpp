#include "model/row_forest.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/lists.hpp"
#include "base/threads.hpp"
#include "model/isolation.hpp"
#include "rules/tree_node.hpp"
#include "runtime/random.hpp"

namespace lpexplain {
namespace {

class RowTree {
 public:
  RowTree(const Matrix<float>& training, std::span<std::int32_t> rows, RandomStream random)
      : training_(training),
        random_(random),
        features_(count_to(training.rows())),
        depth_limit_(depth_limit(rows.size())) {
    // A root that cannot be split still adds its depth to every path: all rows go left.
    const float depth = grow(rows, 0, 0);
    if (splits_.empty()) splits_.push_back({0, HUGE_VALF, 1, depth, depth, 0, 1, 2});
  }

  [[nodiscard]] const std::vector<Split>& splits() const { return splits_; }

 private:
  /// A random one of the features that vary in `rows`, and a cut in it.
  std::optional<Split> draw_split(std::span<const std::int32_t> rows) {
    for (std::size_t untried = features_.size(); untried > 0; --untried) {
      const std::int32_t feature = random_.draw(std::span(features_).first(untried));
      float low = HUGE_VALF, high = -HUGE_VALF;
      for (const std::int32_t row : rows) {
        // In this order, NaN loses.
        low = std::min(low, training_(feature, row));
        high = std::max(high, training_(feature, row));
      }
      if (low < high) return Split{.feature = feature, .cut = draw_cut(low, high, random_.bits())};
    }
    return std::nullopt;
  }

  /// Puts the rows that go left first, and returns how many do. A row that lacks the feature goes
  /// with a random other row.
  std::size_t part(std::span<std::int32_t> rows, Split& split) {
    const std::span<const float> values = training_.row(split.feature);
    float known = 0, known_left = 0;
    for (const std::int32_t row : rows) {
      known += std::isnan(values[row]) ? 0.0F : 1.0F;
      known_left += values[row] <= split.cut ? 1.0F : 0.0F;
    }
    split.left_share = known_left / known;
    std::size_t left = 0;
    for (std::int32_t& row : rows) {
      const float value = values[row];
      if (std::isnan(value) ? random_.unit() < split.left_share : value <= split.cut) {
        std::swap(row, rows[left++]);
      }
    }
    return left;
  }

  /// Returns the depth that `rows` still have as a leaf, or 0 if they were split.
  float grow(std::span<std::int32_t> rows, int depth, int slot) {
    auto split = depth < depth_limit_ && rows.size() > 1 ? draw_split(rows) : std::nullopt;
    if (!split) return static_cast<float>(average_depth(rows.size()));
    const std::size_t left = part(rows, *split);
    split->slot = static_cast<std::uint8_t>(slot);
    split->left_slot = static_cast<std::uint8_t>(2 * depth + 1);
    split->right_slot = static_cast<std::uint8_t>(2 * depth + 2);
    const std::size_t place = splits_.size();
    splits_.emplace_back();
    split->left_depth = 1 + grow(rows.first(left), depth + 1, split->left_slot);
    split->right_depth = 1 + grow(rows.subspan(left), depth + 1, split->right_slot);
    splits_[place] = *split;
    return 0;
  }

  const Matrix<float>& training_;
  RandomStream random_;
  Indices features_;
  int depth_limit_;
  std::vector<Split> splits_;
};

}  // namespace

std::vector<Split> grow_row_forest(const Matrix<float>& training, std::size_t trees,
                                   std::size_t sample, std::uint64_t seed) {
  Matrix<std::int32_t> rows = Dealer(seed, trees, sample).deal(count_to(training.columns()));
  std::vector<std::vector<Split>> grown(trees);
  parallel_for(trees, [&](std::size_t tree) {
    grown[tree] = RowTree(training, rows.row(tree), {seed, Purpose::detect_cuts, tree}).splits();
  });
  std::vector<Split> splits;
  for (const auto& tree : grown) splits.insert(splits.end(), tree.begin(), tree.end());
  return splits;
}

DetectorForest fit_row_forest(const OrdinaryModel& model, std::size_t trees, std::size_t sample,
                              std::uint64_t seed) {
  sample = std::min(sample, model.training().columns());
  return {model.scales(), grow_row_forest(model.training(), trees, sample, seed),
          score_exponent(trees, sample)};
}

}  // namespace lpexplain
