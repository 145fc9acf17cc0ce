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
         a.third == b.third;
}

/// The columns that `clauses` read, in the order that they first name them.
std::vector<ColumnNumber> columns_in(std::span<const Clause> clauses);
std::vector<ColumnNumber> columns_of(const Predicate& predicate);

/// For each of the codes of `cells`, that of the same text in `other`. Else `absent_code`.
inline constexpr std::int32_t absent_code = CategoryCells::missing - 1;
Indices codes_in(const CategoryCells& other, const CategoryCells& cells);

/// The value of a predicate's term in each row. NaN is missing.
class TermValues {
 public:
  TermValues(const Predicate& predicate, const ColumnViews& views)
      : values_(views.numbers[predicate.column]),
        others_(views.numbers[predicate.other]),
        thirds_(predicate.third ? views.numbers[*predicate.third].data() : nullptr),
        slope_(predicate.slope),
        term_(predicate.term) {}

  double operator()(std::size_t row) const {
    if (term_ == Predicate::Term::column) return values_[row];
    if (thirds_ != nullptr) return of_three(values_[row], others_[row], thirds_[row]);
    if (term_ == Predicate::Term::trend) return values_[row] - slope_ * others_[row];
    if (term_ == Predicate::Term::product) return values_[row] * others_[row];
    return others_[row] == 0 ? NAN : values_[row] / others_[row];
  }

 private:
  /// In the order of the printed filters, so that both round alike.
  [[nodiscard]] double of_three(double value, double other, double third) const {
    if (term_ == Predicate::Term::trend) return value - slope_ * other - slope_ * third;
    if (term_ == Predicate::Term::product) return value * other * third;
    return other * third == 0 ? NAN : value / (other * third);
  }

  std::span<const double> values_;
  std::span<const double> others_;
  const double* thirds_;
  double slope_;
  Predicate::Term term_;
};

/// 1 for each row that passes any of `clauses`, else 0.
std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses, const ColumnViews& views);

/// Those of `rows` that pass all of `clause`.
Indices rows_passing(std::span<const Predicate> clause, const ColumnViews& views, Indices rows);

/// Those of `rows` that pass any of `clauses`, ascending.
Indices rows_passing_any(std::span<const Clause> clauses, const ColumnViews& views,
                         const Indices& rows);

std::int64_t count_matches(std::span<const Clause> clauses, const ColumnViews& views);

}  // namespace lpexplain
