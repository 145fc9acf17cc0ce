#pragma once

// What sets some rows apart: any number of columns, and predicates on them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lpexplain {

/// A table's features count from 0, and its categories go on from there. See TableInfo.
using ColumnNumber = std::size_t;

/// The two columns of a plot: across, then up.
using ColumnPair = std::pair<ColumnNumber, ColumnNumber>;

/// One test of a row. A missing value fails every test but Test::missing.
struct Predicate {
  enum class Test : std::uint8_t {
    at_least,  ///< The term is `limit` or more.
    at_most,
    in,  ///< `column`, a category or numbers that are codes, is one of `values`.
    not_in,
    missing,  ///< `column`, of either type, has no value.
    differs,  ///< `column` and `other`, which are of one type, have different values.
  };

  /// What a limit is set on.
  enum class Term : std::uint8_t {
    column,
    trend,    ///< `column` − `slope` × `other`
    product,  ///< `column` × `other`
    ratio,    ///< `column` / `other`, which is missing where `other` is 0.
    sum,      ///< `column` plus each of `joined`, less each of `opposed`.
    factors,  ///< `column` times each of `joined`, over the product of `opposed` unless that is 0.
  };

  ColumnNumber column = 0;
  Test test = Test::at_least;
  double limit = 0;
  Term term = Term::column;
  ColumnNumber other = 0;
  double slope = 0;
  std::vector<std::string> values;
  std::vector<ColumnNumber> joined, opposed;

  [[nodiscard]] bool has_limit() const { return test <= Test::at_most; }
  /// Whether the term goes by `joined` and `opposed`.
  [[nodiscard]] bool has_lists() const { return term >= Term::sum; }
  [[nodiscard]] bool has_one_column() const {
    return term == Term::column && test != Test::differs;
  }
  /// Whether the term is a trend other than a plain difference or sum.
  [[nodiscard]] bool has_slope() const { return term == Term::trend && slope != 1 && slope != -1; }
  bool operator==(const Predicate&) const = default;
};

/// A row passes a clause if it passes all of its predicates, and a filter if it passes any clause.
using Clause = std::vector<Predicate>;
using RowFilter = std::vector<Clause>;

/// A filter, with its exact counts.
struct Rule {
  RowFilter clauses;
  std::int64_t matches = 0;           ///< Among the rows it describes.
  std::int64_t ordinary_matches = 0;  ///< Among all ordinary rows of the table.
  std::string text;                   ///< Such as `flow ≥ 1.27 and rpm ≤ 900`.
  std::string pandas;                 ///< An expression that filters a frame named `df`.
  std::string sql;                    ///< What follows WHERE.
};

enum class ReasonKind : std::uint8_t {
  nothing_stands_out,
  one_column,       ///< One column is unusual on its own.
  both_columns,     ///< Each of two columns is.
  combination,      ///< Each value is ordinary, and the combination is not.
  no_simple_rule,   ///< A clear group that no short rule sets apart.
  not_judged,       ///< There are too few ordinary rows.
  missing_values,   ///< No plot can draw it.
  several_columns,  ///< More columns than two, or than its rule needs, set it apart.
};

/// The enumerator's name.
std::string_view reason_kind_name(ReasonKind kind);

/// How a group differs from the ordinary rows in one column.
enum class Change : std::uint8_t {
  high,
  low,
  high_and_low,
  category,  ///< It has other values there.
  missing,
  combination,  ///< Only together with other columns.
  steady,       ///< It varies less.
};

/// The enumerator's name.
std::string_view change_name(Change change);

/// Why a group or a row is odd. A plot is one way to show it, in two of the table's columns.
struct Cause {
  ReasonKind kind = ReasonKind::nothing_stands_out;
  std::string text;
  std::optional<Rule> rule;  ///< Only ever for a clear group.
  /// All that set it apart, the leading one first. Empty if nothing does.
  std::vector<ColumnNumber> columns;
  std::vector<Change> changes;  ///< For a group, one for each of `columns`.
};

/// What the detector holds against a row that it chose.
struct Flag {
  std::int64_t row = 0;
  float score = 0;
  double by_chance = 0;       ///< About so many rows of such a table are as odd by chance, at most.
  bool likely_error = false;  ///< It looks wrongly entered, and not merely rare.
  Cause reason;
};

}  // namespace lpexplain
