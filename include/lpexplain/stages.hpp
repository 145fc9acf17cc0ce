#pragma once

// The stages of `explain`, one at a time, on matrices in host memory. m counts the outliers, n the
// pairs of features in the order (0,1), (0,2), ... (1,2), ... and c the groups.
// Each throws InputError if its arguments do not fit together.

#include <cstdint>
#include <vector>

#include "lpexplain/context.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/options.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain::stages {

using Labels =
    std::vector<std::int32_t>;  ///< Each outlier's group, from 0. Every group has a member.

struct PairScores {
  Matrix<float> unscaled;          ///< m x n, in row order. NaN where a value is missing.
  Matrix<float> scaled;            ///< X: the same, scaled as a whole to [0, 1].
  Matrix<std::int32_t> top_pairs;  ///< SQ: m x l.
  Matrix<float> controls;          ///< Unscaled, for ordinary rows that no tree saw. May have none.
  /// Features x the outliers, then the controls: the share of ordinary rows below each value.
  Matrix<float> percentiles;
};

/// Stage 1, on all features of `table`: none is skipped.
PairScores score(const Table& table, const Outliers& outliers, const Options& options = {},
                 const Context& context = {});

/// Stage 2: V, n x h, from X. Of more than 256 pairs, those in no outlier's SQ get NaN.
Matrix<float> embed(const Matrix<float>& scaled, const Options& options = {},
                    const Context& context = {});

/// Stage 3: S, m x m, from SQ and V. At most 2,000 rows of V may be other than NaN.
Matrix<float> match(const Matrix<std::int32_t>& top_pairs, const Matrix<float>& vectors,
                    const Options& options = {}, const Context& context = {});

struct Candidate {
  Labels labels;
  double cost = 1;  ///< J, as a mean over the outliers: 1 is a perfect split.
};

struct Clustering {
  std::vector<float> eigenvalues;     ///< The largest of D^-1/2 A D^-1/2, descending.
  std::vector<Candidate> candidates;  ///< For 2, 3, ... groups, or for `options.groups.count`.
};

/// Stage 4, from S of at least 2 outliers. Method::paper leaves out the local scaling.
Clustering cluster(const Matrix<float>& similarity, const Options& options = {},
                   const Context& context = {});

/// Stage 5, on the pair scores alone: as `explain` does it without Step::contrast and Step::blocks.
Labels refine(const PairScores& scores, const std::vector<Candidate>& candidates,
              const Options& options = {}, const Context& context = {});

struct Plots {
  Matrix<float> weights;  ///< W: n x c.
  double objective = 0;   ///< Within 0.05% of the optimum. 0 for Method::lookout.
  std::vector<std::vector<std::int32_t>> pairs;  ///< For each group, best first.
};

/// Stage 6, from X.
Plots select(const Matrix<float>& scaled, const Labels& labels, const Options& options = {},
             const Context& context = {});

struct Verdicts {
  std::vector<double> rarity;
  std::vector<bool> clear;
};

/// Stage 7, for each outlier in the best of its group's plots. `scores.controls` must have rows. An
/// outlier that no plot draws has the rarity NaN.
Verdicts judge(const PairScores& scores, const Labels& labels, const Plots& plots,
               const Context& context = {});

}  // namespace lpexplain::stages
