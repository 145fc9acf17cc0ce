// Measures rows against an OddnessModel, on one back end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "lpexplain/table.hpp"
#include "model/oddness/oddness_model.hpp"

namespace lpexplain {

struct Oddness {
  float surprise = 0;        ///< The largest of all checks, less the price of searching them.
  float of_values = 0;       ///< The same without the core and the categories.
  ColumnNumber feature = 0;  ///< The one whose value is oddest.
};

/// Each check's own result for some rows.
struct OddnessParts {
  Matrix<float> alone, among_like;  ///< Features x rows.
  Matrix<std::int32_t> nodes;
  std::vector<float> from_core;  ///< Empty if there is no core.
};

/// What an unseen value in a closed category counts as.
inline constexpr float surprise_of_unseen = 100;

class OddnessMeter {
 public:
  /// It takes up to `capacity` rows at a time. `engine` and `model` must outlive it.
  OddnessMeter(const Engine& engine, const OddnessModel& model, std::size_t capacity);

  [[nodiscard]] const OddnessModel& model() const { return model_; }

  /// Takes rows of a batch that has all of the model's features and categories, in order.
  void add(const Batch& batch, std::size_t first, std::size_t count);

  /// Measures the rows that were added, and makes room for more. Until then, `rows` has them.
  std::span<const Oddness> measure(OddnessParts* parts = nullptr);
  [[nodiscard]] const CodedRows& rows() const { return rows_; }

 private:
  [[nodiscard]] float surprise_of_categories(std::size_t row) const;

  const Engine& engine_;
  const OddnessModel& model_;
  std::size_t waiting_ = 0;
  CodedRows rows_;
  std::vector<float> imbalances_;  ///< Their surprises, which take the values in double.
  std::vector<Oddness> found_;

  DeviceMatrix<ValueCheck> checks_;
  DeviceMatrix<ValueSplit> splits_;
  DeviceMatrix<ValueSpread> spreads_;
  std::optional<CoreMeter> core_;
  DeviceMatrix<float> inputs_, worst_, core_results_;
  DeviceMatrix<std::int32_t> worst_nodes_;
};

/// The first `rows` of a sample, which is rows x features, measured at once.
std::vector<Oddness> measure_sample(const Engine& engine, const OddnessModel& model,
                                    const Matrix<double>& values,
                                    std::span<const CategoryCells> cells, std::size_t rows);

/// Some rows, column by column, as a batch.
class RowsAsBatch {
 public:
  /// `values` is rows x features. `cells` must outlive this.
  RowsAsBatch(const Matrix<double>& values, std::span<const CategoryCells> cells);
  RowsAsBatch(const RowsAsBatch&) = delete;
  RowsAsBatch& operator=(const RowsAsBatch&) = delete;

  [[nodiscard]] const Batch& batch() const { return batch_; }

 private:
  Matrix<double> columns_;
  Batch batch_;
};

}  // namespace lpexplain
