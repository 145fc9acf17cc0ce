#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lpexplain/matrix.hpp"
#include "support/lists.hpp"
#include "support/scores.hpp"

namespace lpexplain {

/// How many of `ordinary_rows` to keep out of the trees and score as controls. With too few to
/// reach a verdict, none.
std::size_t control_count(std::size_t ordinary_rows);

/// How ordinary rows that no tree saw score. All scores here are unscaled.
class Controls {
 public:
  /// Controls x pairs.
  explicit Controls(Matrix<float> scores);

  /// The share of ordinary rows that reach `score` in `pair`, counting the row itself among them.
  [[nodiscard]] double rarity(std::int32_t pair, float score) const;
  /// The same, for ordinary rows that may each pick their best pair.
  [[nodiscard]] double rarity_after_search(float score) const;
  /// Whether few ordinary rows reach `score` even in their best pair.
  [[nodiscard]] bool stands_alone(float score) const;

  /// The top few per cent of a pair's controls.
  struct Tail {
    float start;           ///< Scores above it are in the tail.
    std::size_t inside;    ///< Controls in the tail, at most.
    std::size_t controls;  ///< Controls that have the pair's values.
  };
  [[nodiscard]] Tail tail(std::int32_t pair) const;

  /// The scores of the controls that have a pair's values, ascending.
  [[nodiscard]] std::vector<float> scored_in(std::int32_t pair) const;

 private:
  Matrix<float> scores_;
  std::vector<float> bests_;  ///< Each control's best score, ascending.
};

struct Verdict {
  double rarity;
  bool clear;
};

/// Stage 7. Each outlier's verdict in its pair of `shown`; none where that is -1. An outlier is
/// clear if searching the pairs could not alone have produced it, as a single row or as part of a
/// crowd. Copies of a row are one witness: `witnesses` lists the distinct outliers.
std::vector<std::optional<Verdict>> judge_outliers(const Scores& scores, const Controls& controls,
                                                   const Indices& shown, const Indices& witnesses);

/// The chance that `drawn` of `total` items, of which `marked` are marked, hold `least` marked or
/// more.
double hypergeometric_tail(std::size_t total, std::size_t marked, std::size_t drawn,
                           std::size_t least);

}  // namespace lpexplain
