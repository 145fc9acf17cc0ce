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
  const std::size_t count = columns.size();
  for (std::size_t lead = 0; lead < count; ++lead) {
    std::vector<ColumnNumber> rest(columns.begin(), columns.end());
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(lead));
    const auto add = [&](Predicate::Term term, double slope) {
      forms.push_back({.column = columns[lead],
                       .term = term,
                       .other = rest.front(),
                       .slope = slope,
                       .third = rest.back()});
    };
    add(ratio, 0);
    if (count == 2 || lead == 0) add(product, 0);
    if (count == 3) add(trend, 1);
    if (count == 3 && lead == 0) add(trend, -1);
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
