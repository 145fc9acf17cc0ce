#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lpexplain/assign.hpp"
#include "model/ordinary_model.hpp"
#include "model/tiles.hpp"

namespace lpexplain {

/// What filing some rows takes from their scores in all pairs.
struct RowScores {
  BestPairs best;
  std::vector<double> rarities;  ///< Of each row's best score, among the controls in that pair.
  Matrix<float> in_plots;        ///< Rows x the plots of the model's groups, in order.

  /// A row's top pairs, as tokens for the classifier.
  [[nodiscard]] std::string tokens(std::size_t row) const;
};

/// A model's forests. They are not kept: its seed and ordinary rows grow them again for each call.
class ModelForests {
 public:
  /// Throws InputError if the model's options, plots or ordinary rows cannot be used.
  explicit ModelForests(const ExplanationModel& model);

  [[nodiscard]] const OrdinaryModel& ordinary() const { return ordinary_; }
  [[nodiscard]] const ForestOptions& options() const { return forest_; }

  /// Roughly what scoring so many rows costs one CPU core.
  [[nodiscard]] double core_seconds(std::size_t rows) const;

  /// How many rows to rank at once. Forests grow anew for each batch, so as many as memory allows.
  [[nodiscard]] std::size_t rows_per_batch(const Engine& engine) const;

  /// For the calls below. `context` must outlive it.
  [[nodiscard]] PairScorer scorer_on(Backend& backend, const Context& context) const;

  /// `rows` is scaled, and features x rows. Its last `controls` are the controls, if any are
  /// wanted. A row's result depends on itself and on them alone. `part` gets the progress.
  [[nodiscard]] RowScores rank(const PairScorer& scorer, const Matrix<float>& rows,
                               std::size_t controls, const Context& part) const;

 private:
  void search_all(const PairScorer& scorer, const Matrix<float>& rows, std::size_t controls,
                  const Context& part, RowScores& result) const;
  void search_screened(const PairScorer& scorer, const Matrix<float>& rows, std::size_t controls,
                       const Context& part, RowScores& result) const;

  Options options_;
  bool screens_;
  OrdinaryModel ordinary_;
  ForestOptions forest_;
  std::vector<FeaturePair> plots_;
};

}  // namespace lpexplain
