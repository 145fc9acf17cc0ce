#include "model/contrast/three_columns.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace lpexplain {
namespace {

std::vector<Predicate> forms_of_three(std::span<const ColumnNumber> columns) {
  using enum Predicate::Term;
  std::vector<Predicate> forms;
  const bool are_three = columns.size() == 3;
  for (const ColumnNumber lead : columns) {
    std::vector<ColumnNumber> rest(columns.begin(), columns.end());
    std::erase(rest, lead);
    rest.resize(2, ColumnNumber{rest[0]});
    const bool is_first = lead == columns[0];
    forms.push_back({.column = lead, .term = factors, .opposed = rest});
    if (!are_three || is_first) forms.push_back({.column = lead, .term = factors, .joined = rest});
    if (are_three) forms.push_back({.column = lead, .term = sum, .opposed = rest});
    if (are_three && is_first) forms.push_back({.column = lead, .term = sum, .joined = rest});
  }
  return forms;
}

/// Most forms fail within a few rows.
bool lets_in_few(const Predicate& predicate, const ColumnViews& views, const Indices& ordinary,
                 std::size_t most) {
  const TermValues term(predicate, views);
  const double sign = predicate.test == Predicate::Test::at_least ? 1 : -1;
  std::size_t passing = 0;
  return std::ranges::all_of(ordinary, [&](std::int32_t row) {
    passing += sign * term(row) >= sign * predicate.limit;
    return passing <= most;
  });
}

}  // namespace

std::optional<Condition> fit_three_columns(const ContrastTable& table,
                                           std::span<const ColumnNumber> columns,
                                           const RowLists& rows, const Indices& seeds,
                                           std::size_t most_faults, const Contest& contest) {
  const ColumnViews& views = table.views();
  const std::vector<Predicate> forms = forms_of_three(columns);
  const double price =
      static_cast<double>(columns.size()) * std::log(static_cast<double>(table.columns().size())) +
      std::log(static_cast<double>(forms.size() * 2 * most_cuts));
  const std::size_t kept = seeds.size() - seeds.size() / 10;
  std::optional<Condition> best;
  for (Predicate form : forms) {
    const auto has_value = [term = TermValues(form, views)](std::int32_t row) {
      return !std::isnan(term(row));
    };
    if (std::cmp_less(std::ranges::count_if(seeds, has_value), kept)) continue;
    for (const Predicate::Test test : {Predicate::Test::at_least, Predicate::Test::at_most}) {
      form.test = test;
      form.limit = limit_keeping(form, views, seeds, kept);
      if (!lets_in_few(form, views, rows.ordinary, most_faults)) continue;
      const auto placed = place_limit(form, views, rows, contest, kept, rows.members.size());
      if (!placed || (best && contest.gain_of(placed->passing) <= contest.gain_of(best->passing)))
        continue;
      form.limit = placed->limit;
      best = {form, price, words_of_three_columns, placed->passing};
    }
  }
  return best;
}

}  // namespace lpexplain
