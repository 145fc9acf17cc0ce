#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lpexplain/cause.hpp"
#include "lpexplain/matrix.hpp"

namespace lpexplain {

/// The values that are usual for a column: the 1st to the 99th percentile of the ordinary rows,
/// rounded outwards.
struct UsualRange {
  double low = 0;
  double high = 0;
  [[nodiscard]] bool holds(double value) const { return value >= low && value <= high; }
};

class UsualValues;

/// Describes rows against a sample of ordinary rows. It keeps what it learns of the sample, so use
/// one for many rows. Threads may share it.
class RowDescriber {
 public:
  /// `names` has one name for each column of `ordinary`. Both must outlive the describer.
  RowDescriber(const Matrix<double>& ordinary, std::span<const std::string> names);
  RowDescriber(const RowDescriber&) = delete;
  RowDescriber& operator=(const RowDescriber&) = delete;
  ~RowDescriber();

  /// Empty if no ordinary row has a value there.
  std::optional<UsualRange> usual_range(std::size_t column);

  /// The reason that columns `first` and `second` give for a row with `values`, of which those two
  /// are not missing. `clear` is the verdict on that pair; empty if there is none.
  Cause describe(std::span<const double> values, std::size_t first, std::size_t second,
                 std::optional<bool> clear);

  /// Such as "flow is 12.3, above the usual 3.1 to 8.9".
  std::string describe_value(double value, std::size_t column);

 private:
  std::string describe_context(std::span<const double> values, std::size_t given,
                               std::size_t column);

  std::unique_ptr<UsualValues> sample_;
  std::span<const std::string> names_;
};

}  // namespace lpexplain
