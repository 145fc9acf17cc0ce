#include "data/predicate.hpp"

#include <algorithm>
#include <functional>

namespace lpexplain {
namespace {

// Each of these clears the flag of every row that fails.

void keep_within_limit(const Predicate& predicate, const ColumnViews& views,
                       std::span<std::uint8_t> flags) {
  // Locals, as a store to a byte might change anything else.
  const double sign = predicate.test == Predicate::Test::at_least ? 1 : -1;
  const double limit = sign * predicate.limit;
  const TermValues term(predicate, views);
  for (std::size_t row = 0; row < flags.size(); ++row) {
    flags[row] &= static_cast<std::uint8_t>(sign * term(row) >= limit);
  }
}

void keep_missing(std::span<const double> values, std::span<std::uint8_t> flags) {
  for (std::size_t row = 0; row < flags.size(); ++row) {
    flags[row] &= static_cast<std::uint8_t>(std::isnan(values[row]));
  }
}

/// Each value of the dictionary is tested once, and the rows look their code up.
void keep_categories(const Predicate& predicate, const CategoryCells& cells,
                     std::span<std::uint8_t> flags) {
  const bool wants_missing = predicate.test == Predicate::Test::missing;
  std::vector<std::uint8_t> passes{wants_missing};
  for (const std::string& value : cells.values) {
    const bool listed = std::ranges::find(predicate.values, value) != predicate.values.end();
    passes.push_back(!wants_missing && listed == (predicate.test == Predicate::Test::in));
  }
  for (std::size_t row = 0; row < flags.size(); ++row) {
    flags[row] &= passes[cells.codes[row] - CategoryCells::missing];
  }
}

void keep_passing(const Predicate& predicate, const ColumnViews& views,
                  std::span<std::uint8_t> flags) {
  if (predicate.has_limit()) return keep_within_limit(predicate, views, flags);
  const ColumnNumber column = predicate.column;
  if (column < views.categories.size() && views.categories[column] != nullptr) {
    return keep_categories(predicate, *views.categories[column], flags);
  }
  keep_missing(views.numbers[column], flags);
}

}  // namespace

ColumnViews ColumnViews::of(const Batch& batch, std::span<const ColumnNumber> columns,
                            const TableInfo& table) {
  ColumnViews views{batch.rows};
  views.numbers.resize(table.features.size());
  views.categories.resize(table.features.size() + table.categories.size());
  std::size_t numbers = 0, categories = 0;
  for (const ColumnNumber column : columns) {
    if (table.is_category(column)) {
      views.categories[column] = &batch.categories[categories++];
    } else {
      views.numbers[column] = batch.columns[numbers++];
    }
  }
  return views;
}

ColumnCopies::ColumnCopies(const Matrix<double>& values, std::span<const ColumnNumber> columns,
                           std::span<const std::size_t> rows)
    : cells_(columns.size(), rows.size()), views_{rows.size()} {
  views_.numbers.resize(values.columns());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    std::ranges::transform(rows, cells_.row(k).begin(),
                           [&](std::size_t row) { return values(row, columns[k]); });
    views_.numbers[columns[k]] = cells_.row(k);
  }
}

std::vector<ColumnNumber> columns_in(std::span<const Clause> clauses) {
  std::vector<ColumnNumber> columns;
  const auto add = [&](ColumnNumber column) {
    if (std::ranges::find(columns, column) == columns.end()) columns.push_back(column);
  };
  for (const Clause& clause : clauses) {
    for (const Predicate& predicate : clause) {
      add(predicate.column);
      if (predicate.term != Predicate::Term::column) add(predicate.other);
    }
  }
  return columns;
}

std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses, const ColumnViews& views) {
  std::vector<std::uint8_t> any(views.rows, 0);
  for (const Clause& clause : clauses) {
    std::vector<std::uint8_t> all(views.rows, 1);
    for (const Predicate& predicate : clause) keep_passing(predicate, views, all);
    std::ranges::transform(any, all, any.begin(), std::bit_or());
  }
  return any;
}

std::int64_t count_matches(std::span<const Clause> clauses, const ColumnViews& views) {
  return std::ranges::count(match_rows(clauses, views), 1);
}

}  // namespace lpexplain
