// What is usual in a table, for `detect` and `assign`. Every check gives a surprise: minus the log
// of the share of rows that would be as odd by chance.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "jobs.hpp"
#include "model/oddness/balance.hpp"
#include "model/oddness/core.hpp"
#include "model/oddness/fit_to_category.hpp"
#include "model/oddness/fit_to_numbers.hpp"
#include "model/oddness/gaps.hpp"
#include "model/oddness/like_rows.hpp"

namespace lpexplain {

/// More rows would not make the checks much sharper.
inline constexpr std::size_t oddness_sample_rows = 8192;

struct OddnessOptions {
  /// The share of the rows that may be odd in one way, and must not count as usual.
  double odd_share = 0;
  /// Whether rows of another table are to be measured. A value that a category never took is then
  /// odd, and a gap is not, as whole columns may be absent.
  bool for_later_rows = false;
};

/// A surprise as a score from 0 to 1, which is 0.5 at `bar`. Even huge ones stay apart.
inline float score_of(float surprise, float bar) {
  const float doublings = std::log2(1 + surprise / bar);
  return doublings / (1 + doublings);
}

/// A category as one tree reads it: each value stands for its rows' mean rank in the tree's column.
struct CategoryInput {
  std::size_t category;
  std::vector<float> by_code;
};

/// What a node of a tree stands for, in the table's terms.
struct NodeFacts {
  ColumnNumber column = 0;   ///< The tree's.
  double low = 0, high = 0;  ///< The usual values.
  std::int32_t parent = LikeNode::none;
  bool is_left = false;
  ColumnNumber split_by = 0;  ///< The column by which the parent sent rows here,
  double cut = 0;             ///< and the limit, if that is a feature.
};

struct OddnessModel {
  /// `sample` is rows x features, in random order, and `cells` are the same rows' categories.
  OddnessModel(const Engine& engine, const Matrix<double>& sample,
               std::span<const CategoryCells> cells, const OddnessOptions& options);

  [[nodiscard]] std::size_t features() const { return scales.size(); }
  /// What the surprise of one value counts for in its row, which had many values to be odd in.
  /// `next` is that of another value.
  [[nodiscard]] float for_its_row(float surprise, float next = 0) const;
  /// The feature that says most about a feature, or else another one. There must be two.
  [[nodiscard]] ColumnNumber partner_of(ColumnNumber feature) const;
  /// Roughly what measuring a table costs one CPU core.
  static double core_seconds(const TableInfo& table);

  std::vector<ColumnScale> scales;
  std::vector<CodedCategory> categories;
  std::vector<CategoryInput> category_inputs;  ///< They follow the features.

  std::vector<ValueCheck> checks;  ///< For each feature.
  std::vector<ValueSplit> splits;
  std::vector<ValueSpread> spreads;
  std::vector<NodeFacts> nodes;
  std::vector<std::vector<ColumnNumber>> predictors;  ///< For each feature.

  Core core;
  UsualGaps gaps;
  std::vector<Balance> balances;
  std::vector<FitToNumbers> fits_to_numbers;
  std::vector<FitToCategory> fits_to_categories;
  std::vector<std::size_t> closed_categories;  ///< Those in which an unseen value is odd.

  /// Less than 1 in a table in which it is common for a row to have some odd value.
  float weight_of_values = 1;
  /// A value with less surprise counts for less, as it says less of its row than the core does.
  float full_surprise = 1;

 private:
  float price_of_search_;
  float weight_of_next_;
};

}  // namespace lpexplain
