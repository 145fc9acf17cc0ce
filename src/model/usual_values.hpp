#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "lpexplain/matrix.hpp"
#include "lpexplain/reason.hpp"

namespace lpexplain {

/// What is usual in a random sample of ordinary rows. Each answer is worked out when first asked,
/// on any thread.
class UsualValues {
 public:
  struct Spread {
    UsualRange usual;
    UsualRange middle;  ///< The 5th to the 95th percentile.
  };
  /// What is usual for one column among the rows that have another column in `given`.
  struct Slice {
    UsualRange given;
    UsualRange usual;
  };

  explicit UsualValues(const Matrix<double>& rows) : rows_(rows), columns_(rows.columns()) {}

  /// Empty if the column has no values.
  const std::optional<Spread>& spread(std::size_t column);

  /// For the rows whose `given` column is near `value`. Empty if there are too few.
  std::optional<Slice> slice(std::size_t column, std::size_t given, double value);

 private:
  struct Column {
    std::once_flag loaded;
    std::vector<double> values;
    std::optional<Spread> spread;
    std::vector<double> slice_bounds;
  };

  Column& load(std::size_t column);

  const Matrix<double>& rows_;
  std::vector<Column> columns_;
  std::mutex slicing_;  ///< Over `slices_`, and the columns' `slice_bounds`.
  std::map<std::tuple<std::size_t, std::size_t, std::size_t>, std::optional<Slice>> slices_;
};

}  // namespace lpexplain
