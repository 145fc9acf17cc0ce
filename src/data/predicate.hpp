// Which rows pass a filter.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/lists.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// Some rows of a few columns. Both lists go by column number, and what is not needed stays empty.
struct ColumnViews {
  std::size_t rows = 0;
  std::vector<std::span<const double>> numbers;
  std::vector<const CategoryCells*> categories;

  /// A batch from a scan of `columns`.
  static ColumnViews of(const Batch& batch, std::span<const ColumnNumber> columns,
                        const TableInfo& table);

  /// Null unless `column` is a category that is here.
  [[nodiscard]] const CategoryCells* category(ColumnNumber column) const {
    return column < categories.size() ? categories[column] : nullptr;
  }
};

/// Some columns of some rows. Numbers are copied, so that each column lies together.
class ColumnCopies {
 public:
  ColumnCopies(const Matrix<double>& values, std::span<const CategoryCells> categories,
               std::span<const ColumnNumber> columns);
  ColumnCopies(const ColumnCopies&) = delete;
  ColumnCopies& operator=(const ColumnCopies&) = delete;

  [[nodiscard]] const ColumnViews& views() const { return views_; }

 private:
  Matrix<double> cells_;
  ColumnViews views_;
};

inline bool same_term(const Predicate& a, const Predicate& b) {
  return a.column == b.column && a.term == b.term && a.other == b.other && a.slope == b.slope &&
         a.joined == b.joined && a.opposed == b.opposed;
}

/// The columns that `clauses` read, in the order that they first name them.
std::vector<ColumnNumber> columns_in(std::span<const Clause> clauses);
std::vector<ColumnNumber> columns_of(const Predicate& predicate);

/// The value of a predicate's term in each row. NaN is missing.
class TermValues {
 public:
  TermValues(const Predicate& predicate, const ColumnViews& views);

  double operator()(std::size_t row) const {
    if (term_ == Predicate::Term::column) return values_[row];
    if (term_ == Predicate::Term::trend) return values_[row] - slope_ * others_[row];
    if (term_ == Predicate::Term::product) return values_[row] * others_[row];
    if (term_ == Predicate::Term::ratio)
      return others_[row] == 0 ? NAN : values_[row] / others_[row];
    return of_lists(row);
  }

 private:
  /// In the order of the printed filters, so that both round alike.
  [[nodiscard, gnu::pure]] double of_lists(std::size_t row) const;

  std::span<const double> values_;
  std::span<const double> others_;
  std::vector<std::span<const double>> joined_, opposed_;
  double slope_;
  Predicate::Term term_;
};

/// The term in one row, which has a value for each feature.
double term_in_row(const Predicate& predicate, std::span<const double> row);

/// 1 for each row that passes any of `clauses`, else 0.
std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses, const ColumnViews& views);

/// Those of `rows` that pass all of `clause`.
Indices rows_passing(std::span<const Predicate> clause, const ColumnViews& views, Indices rows);

/// Those of `rows` that pass any of `clauses`, ascending.
Indices rows_passing_any(std::span<const Clause> clauses, const ColumnViews& views,
                         const Indices& rows);

std::int64_t count_matches(std::span<const Clause> clauses, const ColumnViews& views);

}  // namespace lpexplain
