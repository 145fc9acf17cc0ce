#include "model/contrast/relations.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "model/identities.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_compared = 128, rows_compared = 256, most_twins = 16;

/// Columns x some ordinary rows. Equal texts get equal numbers, and NaN is missing.
Matrix<double> comparable_cells(const ContrastTable& table, std::span<const ColumnNumber> columns) {
  Matrix<double> cells(columns.size(), std::min(table.ordinary(), rows_compared));
  for (std::size_t k = 0; k < columns.size(); ++k) {
    const CategoryCells* const words = table.views().category(columns[k]);
    for (std::size_t place = 0; place < cells.columns(); ++place) {
      const std::size_t row = table.outliers() + place;
      cells(k, place) = words == nullptr ? table.views().numbers[columns[k]][row]
                        : words->codes[row] == CategoryCells::missing
                            ? NAN
                            : static_cast<double>(std::hash<std::string_view>()(words->text(row)));
    }
  }
  return cells;
}

/// Whether they differ less often than by chance, by this factor.
bool are_twins(std::span<const double> x, std::span<const double> y, std::size_t factor) {
  constexpr std::size_t enough = 16;
  std::size_t differing = 0, by_chance = 0;
  for (std::size_t row = 1; row < x.size(); ++row) {
    if (std::isnan(x[row] + y[row] + y[row - 1])) continue;
    differing += x[row] != y[row];
    by_chance += x[row] != y[row - 1];
    if (differing >= enough && differing >= by_chance) return false;
  }
  return by_chance >= enough && factor * differing < by_chance;
}

/// `columns` are of one type.
void add_twins(const ContrastTable& table, std::span<const ColumnNumber> columns,
               std::vector<Predicate>& found) {
  columns = columns.first(std::min(columns.size(), most_compared));
  const Matrix<double> cells = comparable_cells(table, columns);
  const std::size_t most = found.size() + most_twins;
  for (std::size_t a = 0; a < columns.size(); ++a) {
    for (std::size_t b = 0; b < a && found.size() < most; ++b) {
      const bool are_numbers = table.views().category(columns[a]) == nullptr;
      // Unrelated numbers often share a value such as 0 or 1.
      if (!are_twins(cells.row(a), cells.row(b), are_numbers ? 4 : 2)) continue;
      found.push_back(
          {.column = columns[a], .test = Predicate::Test::differs, .other = columns[b]});
      if (are_numbers)
        found.push_back({.column = columns[a],
                         .term = Predicate::Term::trend,
                         .other = columns[b],
                         .slope = 1});
    }
  }
}

}  // namespace

std::vector<Predicate> usual_relations(const ContrastTable& table) {
  std::vector<ColumnNumber> numbers, categories;
  for (const ColumnNumber column : table.columns())
    (table.views().category(column) != nullptr ? categories : numbers).push_back(column);
  std::vector<Predicate> found;
  for (Identity& identity : find_identities(table.views(), numbers, table.outliers()))
    found.push_back(std::move(identity.term));
  add_twins(table, numbers, found);
  add_twins(table, categories, found);
  return found;
}

}  // namespace lpexplain
