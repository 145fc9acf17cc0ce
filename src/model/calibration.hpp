// All that tells a finding from chance. A control is an ordinary row that no scorer has seen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// How many of `ordinary_rows` to keep from the scorers, as controls. With too few to reach a
/// verdict, none.
std::size_t control_count(std::size_t ordinary_rows);

/// So many rows, of so many.
struct Share {
  std::size_t part = 0;
  std::size_t whole = 0;
};

/// The chance that `rows` would hold so many of some kind, were they like the `ordinary` ones:
/// Fisher's exact test, on one side.
double chance_of_share(Share rows, Share ordinary);

/// Whether that would happen in any of so many `tries` at most once in a hundred times.
bool is_crowd(Share rows, Share ordinary, std::size_t tries);

/// The controls' scores by one measure, and what they say of another row's. It copies nothing.
class Calibration {
 public:
  /// Scores above `bar` are in the tail, as are at most `controls`.
  struct Tail {
    float bar;
    Share controls;
  };

  /// Controls that are `unscored` do not count.
  explicit Calibration(std::span<const float> scores) : scores_(scores) {}

  /// The share of ordinary rows that reach `score`, counting the row itself among them.
  [[nodiscard]] double rarity(float score) const;

  /// The top `share` of the controls. With too few for that, it starts above the highest.
  [[nodiscard]] Tail tail(double share) const;

 private:
  std::span<const float> scores_;
};

/// Raises each of `bests` to its counterpart in `scores`. An empty list starts out `unscored`.
void keep_larger(std::vector<float>& bests, std::span<const float> scores);

/// The controls' unscaled scores in some pairs. There may be no controls.
class Controls {
 public:
  /// Controls x pairs.
  explicit Controls(const Matrix<float>& scores);

  [[nodiscard]] bool empty() const { return bests_.empty(); }
  [[nodiscard]] std::span<const float> scores_in(std::int32_t pair) const {
    return scores_.row(pair);
  }
  [[nodiscard]] Calibration in_pair(std::int32_t pair) const {
    return Calibration(scores_in(pair));
  }
  /// For ordinary rows that may each pick their best pair, as an outlier does.
  [[nodiscard]] Calibration at_best() const { return Calibration(bests_); }

 private:
  Matrix<float> scores_;  ///< Pairs x controls.
  std::vector<float> bests_;
};

/// Tukey's: where the scores of a whole table, whose rows are mostly ordinary, begin to be far out.
float upper_fence(std::vector<float> scores);

}  // namespace lpexplain
