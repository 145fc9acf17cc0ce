#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/matrix.hpp"

namespace lpexplain {

enum class ReasonKind : std::uint8_t {
  nothing_stands_out,
  one_column,      ///< One column is unusual on its own.
  both_columns,    ///< Each of two columns is.
  combination,     ///< Each value is ordinary, and the combination is not.
  no_simple_rule,  ///< A clear group that no short rule sets apart.
  not_judged,      ///< There are too few ordinary rows.
  missing_values,  ///< No plot can draw it.
};

/// The enumerator's name.
std::string_view reason_kind_name(ReasonKind kind);

/// `feature − slope × other` is at least, or at most, `limit`. A missing value fails it.
struct Threshold {
  std::size_t feature = 0;  ///< A position in Explanation::features, as is `other`.
  bool at_least = true;
  double limit = 0;
  double slope = 0;  ///< Unless 0, the threshold runs along a trend.
  std::size_t other = 0;
};

/// A filter on rows, with its exact counts.
struct Rule {
  /// A row matches if it passes every threshold of any one clause.
  std::vector<std::vector<Threshold>> clauses;
  std::int64_t matches = 0;           ///< Among the rows it describes.
  std::int64_t ordinary_matches = 0;  ///< Among all ordinary rows of the table.
  std::string text;                   ///< Such as `flow ≥ 1.27 and rpm ≤ 900`.
  std::string pandas;                 ///< An expression that filters a frame named `df`.
  std::string sql;                    ///< What follows WHERE.
};

/// Why a group is odd.
struct GroupReason {
  ReasonKind kind = ReasonKind::nothing_stands_out;
  std::string text;
  std::optional<Rule> rule;  ///< Only ever for a clear group.
};

/// Why one row is odd.
struct RowReason {
  ReasonKind kind = ReasonKind::nothing_stands_out;
  std::string text;
};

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
  RowReason describe(std::span<const double> values, std::size_t first, std::size_t second,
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
