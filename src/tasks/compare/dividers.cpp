#include "tasks/compare/dividers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/number_text.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_values_apart = 64;
constexpr std::size_t number_ranges = 16;
constexpr std::size_t most_dividing_numbers = 32;

Divider divide_category(const CategoryCells& cells, ColumnNumber column) {
  std::vector<std::size_t> counts(cells.values.size());
  for (const std::int32_t code : cells.codes) {
    if (code != CategoryCells::missing) ++counts[code];
  }
  Indices codes = count_to(counts.size());
  std::ranges::stable_sort(codes, std::greater(), [&](std::int32_t code) { return counts[code]; });
  codes.resize(std::min(codes.size(), most_values_apart));
  const auto rest = static_cast<std::uint8_t>(codes.size());
  std::vector<std::uint8_t> slots(counts.size(), rest);
  for (std::size_t k = 0; k < codes.size(); ++k) slots[codes[k]] = static_cast<std::uint8_t>(k);
  Divider divider{column, {}, pick_items(cells.values, codes)};
  for (const std::int32_t code : cells.codes)
    divider.slots.push_back(code == CategoryCells::missing ? rest : slots[code]);
  return divider;
}

Divider divide_number(const OrderedRows& rows, ColumnNumber column) {
  const std::span<const double> values = rows.numbers.row(column);
  std::vector<double> sorted = thinned(std::vector(values.begin(), values.end()), 2048);
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  Divider divider{column};
  for (std::size_t k = 1; k < number_ranges && !sorted.empty(); ++k) {
    const double limit = sorted[k * sorted.size() / number_ranges];
    const double spread = sorted[sorted.size() * 9 / 10] - sorted[sorted.size() / 10];
    divider.limits.push_back(round_to_digits(limit, digits_against(limit, spread, 2)));
  }
  divider.limits = sorted_distinct(std::move(divider.limits));
  for (const double value : values) {
    divider.slots.push_back(static_cast<std::uint8_t>(
        std::isnan(value) ? divider.count()
                          : count_before(divider.limits, value, std::less_equal())));
  }
  return divider;
}

}  // namespace

std::vector<Divider> dividers_for(const Compared& compared, std::span<const ColumnChange> leading,
                                  ColumnNumber changed, bool by_numbers) {
  std::vector<Divider> dividers;
  for (ColumnNumber column = 0; column < leading.size(); ++column) {
    if (column == changed) continue;
    if (compared.rows.is_category(column)) {
      dividers.push_back(divide_category(compared.rows.category(column), column));
    } else if (leading[column].measure == Measure::share) {
      dividers.push_back(divide_category(cells_of(compared.rows, column), column));
    } else if (by_numbers &&
               (!leading[column].clear || leading[column].measure == Measure::correlation) &&
               dividers.size() < most_dividing_numbers) {
      // A column that moved would put other rows in its ranges after than before.
      Divider divider = divide_number(compared.rows, column);
      const std::vector<double> slots(divider.slots.begin(), divider.slots.end());
      if (difference_of(compared.sides.sums_of(slots)).z < plain_deviate)
        dividers.push_back(std::move(divider));
    }
  }
  std::erase_if(dividers, [](const Divider& divider) { return divider.count() < 2; });
  return dividers;
}

}  // namespace lpexplain
