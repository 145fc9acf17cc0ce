#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "bayes/gaussian.hpp"
#include "bayes/multinomial.hpp"
#include "lpexplain/bayes.hpp"

namespace lpexplain {

struct NaiveBayes::State {
  /// Where each of `labels`, which are distinct, stands among the classes. New ones are added.
  std::vector<std::size_t> admit_classes(std::span<const std::string_view> labels);

  /// Throws InputError unless `batch` has `rows` cells of the right kind for each column.
  void check_batch(const CellBatch& batch, std::size_t rows) const;
  [[nodiscard]] CellBatch batch_of_one(const std::vector<Cell>& row) const;

  /// Rows x classes: the logarithm of prior times likelihood, less the row's highest.
  [[nodiscard]] Matrix<double> log_odds(const CellBatch& batch) const;

  std::vector<BayesColumn> columns;
  BayesOptions options;
  std::vector<std::string> classes;
  std::vector<std::uint64_t> class_rows;
  std::vector<std::variant<Multinomial, Gaussian>> likelihoods;  ///< One for each column.
};

}  // namespace lpexplain
