#include "model/oddness/balance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/number_text.hpp"
#include "data/rule_text.hpp"
#include "model/column_scale.hpp"
#include "model/identities.hpp"

namespace lpexplain {

std::vector<Balance> Balance::learn(const Matrix<double>& sample) {
  // Of the total's spread: the most that rounding can explain, and the least that is allowed for.
  constexpr double coarsest = 0.02, finest = 1e-5;
  constexpr std::size_t fewest_rows = 16;
  const auto features = count_to<ColumnNumber>(sample.columns());
  const ColumnCopies columns(
      pick_rows(sample, count_to(std::min(sample.rows(), rows_for_identities))), {}, features);
  const ColumnViews& views = columns.views();
  std::vector<Balance> found;
  for (Identity& identity : find_identities(views, features, 0)) {
    if (identity.has_exceptions) continue;
    Balance balance;
    balance.term_ = std::move(identity.term);
    const TermValues term(balance.term_, views);
    const std::span<const double> totals = views.numbers[balance.term_.column];
    std::vector<double> values, misses;
    for (std::size_t row = 0; row < views.rows; ++row) {
      if (std::isfinite(term(row))) values.push_back(term(row));
    }
    if (values.size() < fewest_rows) continue;
    balance.usual_ = median_of<double>(values);
    for (std::size_t row = 0; row < views.rows; ++row) {
      if (std::isfinite(term(row))) misses.push_back(balance.miss_of(term(row), totals[row]));
    }
    const double spread = 2 * fit_scale(totals, {}).half_spread;
    // More rows that are off are a mode of the data, such as a discount.
    const std::size_t may_be_off = std::max<std::size_t>(misses.size() / 20, 3);
    balance.usual_miss_ = std::max(nth_of(misses, misses.size() - 1 - may_be_off), finest * spread);
    if (balance.usual_miss_ <= coarsest * spread) found.push_back(std::move(balance));
  }
  return found;
}

double Balance::miss_of(double term, double total) const {
  // A total of 0 says nothing of its parts' size.
  if (term_.term == Predicate::Term::factors && term == 0)
    return std::numeric_limits<double>::max();
  return std::abs(term - usual_) *
         (term_.term == Predicate::Term::sum ? 1 : std::abs(total / term));
}

// A rounded price is multiplied by any quantity, so rounding is allowed a heavy tail.
float Balance::surprise_of(double term, double total) const {
  constexpr double tail_power = 4, farthest = 1e9;
  const double times = miss_of(term, total) / usual_miss_;
  return times > 1 ? static_cast<float>(tail_power * std::log(std::min(times, farthest))) : 0;
}

float Balance::surprise_of(std::span<const double> row) const {
  return surprise_of(term_in_row(term_, row), row[term_.column]);
}

void Balance::measure(const ColumnViews& rows, std::size_t first,
                      std::span<float> surprises) const {
  const TermValues term(term_, rows);
  const std::span<const double> totals = rows.numbers[term_.column];
  for (std::size_t k = 0; k < surprises.size(); ++k)
    surprises[k] = std::max(surprises[k], surprise_of(term(first + k), totals[first + k]));
}

Cause Balance::cause_of(std::span<const double> row, const TableInfo& table) const {
  const double value = term_in_row(term_, row), gap = std::abs(value - usual_);
  const auto text_of = [&](double number) {
    return number_text(std::abs(number) < gap / 1000
                           ? 0
                           : round_to_digits(number, std::max(digits_against(number, gap, 2), 3)));
  };
  return {.kind = ReasonKind::combination,
          .text = fmt::format("{} is {} (usually {}): {}", spell_term(term_, table), text_of(value),
                              text_of(usual_), spell_parts(term_, row, table)),
          .columns = columns_of(term_)};
}

}  // namespace lpexplain
