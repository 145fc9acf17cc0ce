#include "data/predicate.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <iterator>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/pick.hpp"

namespace lpexplain {
namespace {

/// For each of the codes of `cells`, that of the same text in `other`, if it has one.
Indices codes_in(const CategoryCells& other, const CategoryCells& cells) {
  std::unordered_map<std::string_view, std::int32_t> known;
  for (std::size_t k = 0; k < other.values.size(); ++k)
    known.emplace(other.values[k], static_cast<std::int32_t>(k));
  Indices codes(cells.values.size());
  std::ranges::transform(cells.values, codes.begin(), [&](const std::string& value) {
    const auto found = known.find(value);
    return found != known.end() ? found->second : CategoryCells::missing;
  });
  return codes;
}

/// Calls `use` with a function that says whether a row passes.
template <class Use>
auto with_test(const Predicate& predicate, const ColumnViews& views, Use use) {
  if (predicate.has_limit()) {
    const double sign = predicate.test == Predicate::Test::at_least ? 1 : -1;
    return use([sign, limit = sign * predicate.limit, term = TermValues(predicate, views)](
                   std::size_t row) { return sign * term(row) >= limit; });
  }
  if (predicate.test == Predicate::Test::differs && views.category(predicate.column) == nullptr) {
    return use([x = views.numbers[predicate.column], y = views.numbers[predicate.other]](
                   std::size_t row) { return std::islessgreater(x[row], y[row]); });
  }
  if (predicate.test == Predicate::Test::differs) {
    const CategoryCells &cells = *views.category(predicate.column),
                        &other = *views.category(predicate.other);
    const Indices same = codes_in(other, cells);
    return use([&](std::size_t row) {
      return cells.codes[row] != CategoryCells::missing &&
             other.codes[row] != CategoryCells::missing &&
             same[cells.codes[row]] != other.codes[row];
    });
  }
  const bool wants_missing = predicate.test == Predicate::Test::missing;
  const bool wants_listed = predicate.test == Predicate::Test::in;
  if (const CategoryCells* const cells = views.category(predicate.column)) {
    // Each value of the dictionary is tested once, and the rows look their code up.
    std::vector<std::uint8_t> passes{wants_missing};
    for (const std::string& value : cells->values) {
      passes.push_back(!wants_missing && contains(predicate.values, value) == wants_listed);
    }
    return use([&passes, codes = cells->codes.data()](std::size_t row) {
      return passes[codes[row] - CategoryCells::missing] != 0;
    });
  }
  std::vector<double> codes;
  for (const std::string& value : predicate.values)
    std::from_chars(value.data(), value.data() + value.size(), codes.emplace_back(NAN));
  return use([&, values = views.numbers[predicate.column]](std::size_t row) {
    return std::isnan(values[row]) ? wants_missing
                                   : !wants_missing && contains(codes, values[row]) == wants_listed;
  });
}

void add_columns(const Predicate& predicate, std::vector<ColumnNumber>& columns) {
  const auto add = [&](ColumnNumber column) {
    if (!contains(columns, column)) columns.push_back(column);
  };
  add(predicate.column);
  if (predicate.has_lists()) {
    std::ranges::for_each(predicate.joined, add);
    std::ranges::for_each(predicate.opposed, add);
  } else if (!predicate.has_one_column()) {
    add(predicate.other);
  }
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

ColumnCopies::ColumnCopies(const Matrix<double>& values, std::span<const CategoryCells> categories,
                           std::span<const ColumnNumber> columns)
    : cells_(columns.size(), values.rows()), views_{values.rows()} {
  views_.numbers.resize(values.columns());
  views_.categories.resize(values.columns());
  for (const CategoryCells& cells : categories) views_.categories.push_back(&cells);
  for (std::size_t k = 0; k < columns.size(); ++k) {
    if (columns[k] >= values.columns()) continue;
    for (std::size_t row = 0; row < values.rows(); ++row) cells_(k, row) = values(row, columns[k]);
    views_.numbers[columns[k]] = cells_.row(k);
  }
}

std::vector<ColumnNumber> columns_in(std::span<const Clause> clauses) {
  std::vector<ColumnNumber> columns;
  for (const Clause& clause : clauses) {
    for (const Predicate& predicate : clause) add_columns(predicate, columns);
  }
  return columns;
}

std::vector<ColumnNumber> columns_of(const Predicate& predicate) {
  std::vector<ColumnNumber> columns;
  add_columns(predicate, columns);
  return columns;
}

TermValues::TermValues(const Predicate& predicate, const ColumnViews& views)
    : values_(views.numbers[predicate.column]),
      others_(views.numbers[predicate.other]),
      joined_(pick_items(views.numbers, predicate.joined)),
      opposed_(pick_items(views.numbers, predicate.opposed)),
      slope_(predicate.slope),
      term_(predicate.term) {}

double TermValues::of_lists(std::size_t row) const {
  double value = values_[row];
  if (term_ == Predicate::Term::sum) {
    for (const std::span<const double> column : joined_) value += column[row];
    for (const std::span<const double> column : opposed_) value -= column[row];
    return value;
  }
  double divisor = 1;
  for (const std::span<const double> column : joined_) value *= column[row];
  for (const std::span<const double> column : opposed_) divisor *= column[row];
  return divisor == 0 ? NAN : value / divisor;
}

double term_in_row(const Predicate& predicate, std::span<const double> row) {
  const std::vector<ColumnNumber> columns = columns_of(predicate);
  ColumnViews views{1, std::vector<std::span<const double>>(std::ranges::max(columns) + 1)};
  for (const ColumnNumber column : columns) views.numbers[column] = row.subspan(column, 1);
  return TermValues(predicate, views)(0);
}

std::vector<std::uint8_t> match_rows(std::span<const Clause> clauses, const ColumnViews& views) {
  std::vector<std::uint8_t> any(views.rows, 0);
  for (const Clause& clause : clauses) {
    std::vector<std::uint8_t> all(views.rows, 1);
    for (const Predicate& predicate : clause) {
      // Copies, as a store to a byte might change anything else.
      // NOLINTNEXTLINE(performance-unnecessary-value-param)
      with_test(predicate, views, [flags = std::span(all)](const auto passes) {
        for (std::size_t row = 0; row < flags.size(); ++row)
          flags[row] &= static_cast<std::uint8_t>(passes(row));
      });
    }
    std::ranges::transform(any, all, any.begin(), std::bit_or());
  }
  return any;
}

Indices rows_passing(std::span<const Predicate> clause, const ColumnViews& views, Indices rows) {
  for (const Predicate& predicate : clause) {
    rows = with_test(predicate, views, [&](const auto passes) {
      return pick<std::int32_t>(rows, [&](std::size_t k) { return passes(rows[k]); });
    });
  }
  return rows;
}

Indices rows_passing_any(std::span<const Clause> clauses, const ColumnViews& views,
                         const Indices& rows) {
  Indices passing;
  for (const Clause& clause : clauses)
    std::ranges::copy(rows_passing(clause, views, rows), std::back_inserter(passing));
  return sorted_distinct(std::move(passing));
}

std::int64_t count_matches(std::span<const Clause> clauses, const ColumnViews& views) {
  return std::ranges::count(match_rows(clauses, views), 1);
}

}  // namespace lpexplain
