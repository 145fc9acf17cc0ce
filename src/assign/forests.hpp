#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "lpexplain/assign.hpp"
#include "pipeline/forest_input.hpp"
#include "support/lists.hpp"

namespace lpexplain {

/// What filing some rows takes from their scores in all pairs.
struct RowScores {
  Matrix<std::int32_t> top_pairs;  ///< Rows x ranks.
  Matrix<float> in_top_pairs;      ///< Rows x ranks.
  Matrix<float> in_chosen;         ///< Rows x the pairs asked for.
};

/// A model's forests. They are not kept: its seed and ordinary rows grow them again for each call.
class ModelForests {
 public:
  /// Throws InputError if the model's options or ordinary rows cannot be used.
  explicit ModelForests(const ExplanationModel& model);

  [[nodiscard]] const ForestInput& input() const { return input_; }
  [[nodiscard]] const std::vector<FeaturePair>& pairs() const { return pairs_; }
  [[nodiscard]] std::int32_t index_of(FeaturePair pair) const;

  /// Roughly what scoring so many rows costs one CPU core.
  [[nodiscard]] double core_seconds(std::size_t rows) const;

  /// `rows` is scaled, and features x rows.
  [[nodiscard]] DeviceMatrix<float> score(Backend& backend, const Matrix<float>& rows,
                                          const Context& context) const;
  [[nodiscard]] RowScores rank(Backend& backend, const Matrix<float>& rows, const Indices& chosen,
                               const Context& context) const;

  /// A row's top pairs, as tokens for the classifier.
  [[nodiscard]] std::string tokens(const RowScores& scores, std::size_t row) const;

 private:
  Options options_;
  ForestInput input_;
  std::vector<FeaturePair> pairs_;
};

}  // namespace lpexplain
