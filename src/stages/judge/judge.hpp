#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/matrix.hpp"
#include "model/group_density.hpp"
#include "model/scores.hpp"

namespace lpexplain {

/// How many of `ordinary_rows` to keep out of the trees and score as controls. With too few to
/// reach a verdict, none.
std::size_t control_count(std::size_t ordinary_rows);

/// How ordinary rows that no tree saw score. All scores here are unscaled.
class Controls {
 public:
  /// Controls x pairs.
  explicit Controls(const Matrix<float>& scores);

  /// The share of ordinary rows that reach `score` in `pair`, counting the row itself among them.
  [[nodiscard]] double rarity(std::int32_t pair, float score) const;
  /// The same, for ordinary rows that may each pick their best pair.
  [[nodiscard]] double rarity_after_search(float score) const;

  [[nodiscard]] std::span<const float> in_pair(std::int32_t pair) const {
    return scores_.row(pair);
  }
  /// The scores of the controls that have a pair's values, ascending.
  [[nodiscard]] std::vector<float> scored_in(std::int32_t pair) const;

 private:
  Matrix<float> scores_;      ///< Pairs x controls.
  std::vector<float> bests_;  ///< Each control's best score, ascending.
};

/// The plots in which the outliers are judged. -1: none.
struct JudgedPlots {
  Indices shown;      ///< For each outlier, its best plot among its group's.
  Indices leading;    ///< For each outlier, its group's first plot.
  Indices witnesses;  ///< The distinct outliers: copies of a row are one witness.
};

struct Verdict {
  double rarity;  ///< In the plot shown.
  bool clear;
};

/// Stage 7. An outlier is clear if searching the pairs could not alone have produced it: as a
/// single row in the plot shown, or as part of a crowd in its group's first plot. One with no plot
/// gets no verdict.
std::vector<std::optional<Verdict>> judge_outliers(const Scores& scores, const Controls& controls,
                                                   const Percentiles& percentiles,
                                                   const JudgedPlots& plots);

/// The chance that `drawn` of `total` items, of which `marked` are marked, hold `least` marked or
/// more.
double hypergeometric_tail(std::size_t total, std::size_t marked, std::size_t drawn,
                           std::size_t least);

}  // namespace lpexplain
