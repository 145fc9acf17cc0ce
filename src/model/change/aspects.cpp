#include "model/change/aspects.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "model/change/change_text.hpp"
#include "model/change/code_values.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_values_tested = 256;
/// A tail is the outer hundredth of the rows, and needs this many.
constexpr std::size_t fewest_in_tail = 10;

/// Without NaN.
std::array<std::vector<double>, 2> by_side(std::span<const double> values, const Sides& sides) {
  std::array<std::vector<double>, 2> own;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) own[sides.side_of(row)].push_back(values[row]);
  }
  return own;
}

Aspect share_aspect(const OrderedRows& rows, const Sides& sides, const ColumnChange& change) {
  return tested_aspect(change, sides.sums_of(measured_values(rows, change)));
}

/// Each rank's distance from the mean of its side. That mean is itself uncertain, which matters
/// where ties put most rows on one side of it: the term in `lean` sums to 0, and adds that
/// variance.
std::vector<double> spread_scores(std::vector<double> ranks, const Sides& sides) {
  const std::array<std::vector<double>, 2> own = by_side(ranks, sides);
  std::array<double, 2> centres{}, leans{};
  for (const std::size_t side : {0, 1}) {
    centres[side] = mean_value(own[side]);
    for (const double rank : own[side])
      leans[side] += (rank < centres[side] ? 1 : -1) / static_cast<double>(own[side].size());
  }
  for (std::size_t row = 0; row < ranks.size(); ++row) {
    const double off = ranks[row] - centres[sides.side_of(row)];
    ranks[row] = std::abs(off) + leans[sides.side_of(row)] * off;
  }
  return ranks;
}

std::vector<Aspect> number_aspects(const OrderedRows& rows, const Sides& sides,
                                   ColumnNumber column) {
  const std::span<const double> values = rows.numbers.row(column);
  std::vector<double> ranks = ranks_of(values);
  std::vector aspects{tested_aspect({.column = column}, sides.sums_of(ranks))};

  // Of two values, the spread only restates the level.
  std::vector<double> present(values.begin(), values.end());
  std::erase_if(present, [](double value) { return std::isnan(value); });
  if (present.empty()) return aspects;
  const auto [low, high] = std::ranges::minmax(present);
  if (std::ranges::none_of(
          present, [low = low, high = high](double value) { return value > low && value < high; }))
    return aspects;

  aspects.push_back(tested_aspect({.column = column, .measure = Measure::spread},
                                  sides.sums_of(spread_scores(std::move(ranks), sides))));

  const std::size_t tail = present.size() / 100;
  if (tail < fewest_in_tail) return aspects;
  const double bottom = nth_of(present, tail), top = nth_of(present, present.size() - 1 - tail);
  for (const auto& [measure, limit] :
       {std::pair(Measure::share_above, top), std::pair(Measure::share_below, bottom)}) {
    const double rounded = round_to_digits(limit, digits_against(limit, top - bottom, 2));
    aspects.push_back(
        share_aspect(rows, sides, {.column = column, .measure = measure, .limit = rounded}));
  }
  return aspects;
}

/// What one value gains the others lose, so a value that grew is named where there is one.
Aspect category_aspect(const CategoryCells& cells, const Sides& sides, ColumnNumber column) {
  std::vector<std::size_t> counts(cells.values.size());
  for (const std::int32_t code : cells.codes) {
    if (code != CategoryCells::missing) ++counts[code];
  }
  Indices tested = count_to(counts.size());
  std::ranges::stable_sort(tested, std::greater(), [&](std::int32_t code) { return counts[code]; });
  tested.resize(std::min(tested.size(), most_values_tested));
  std::vector<std::size_t> slots(counts.size(), tested.size());
  for (std::size_t slot = 0; slot < tested.size(); ++slot) slots[tested[slot]] = slot;

  ScoreSums zeros = sides.no_sums();
  std::vector ones(tested.size() + 1, zeros);
  for (std::size_t row = 0; row < cells.codes.size(); ++row) {
    if (cells.codes[row] == CategoryCells::missing) continue;
    sides.add(zeros, row, 0);
    sides.add(ones[slots[cells.codes[row]]], row, 1);
  }
  Aspect best{{.column = column, .change = Change::category, .measure = Measure::share}};
  double most = -1;
  for (std::size_t slot = 0; slot < tested.size(); ++slot) {
    for (std::size_t batch = 0; batch < zeros.batches.size(); ++batch) {
      for (const std::size_t side : {0, 1})
        ones[slot].batches[batch][side].count = zeros.batches[batch][side].count;
    }
    const Aspect found = tested_aspect(
        {.column = column, .measure = Measure::share, .value = cells.values[tested[slot]]},
        ones[slot]);
    const double merit = found.difference.z * (found.difference.step > 0 ? 1.1 : 1);
    if (merit > most) std::tie(most, best) = std::pair(merit, found);
  }
  best.tries = static_cast<double>(std::max<std::size_t>(tested.size(), 1));
  return best;
}

}  // namespace

Aspect tested_aspect(ColumnChange change, const ScoreSums& scores) {
  const MeanShift difference = difference_of(scores);
  const bool rose = difference.step >= 0;
  switch (change.measure) {
    case Measure::spread:
      change.change = rose ? Change::high_and_low : Change::steady;
      break;
    case Measure::share:
      change.change = Change::category;
      break;
    case Measure::share_missing:
      change.change = Change::missing;
      break;
    case Measure::correlation:
      change.change = Change::combination;
      break;
    default:
      change.change = rose != (change.measure == Measure::share_below) ? Change::high : Change::low;
  }
  change.size = difference.size;
  return {std::move(change), difference};
}

std::vector<Aspect> aspects_of(const OrderedRows& rows, const Sides& sides, ColumnNumber column) {
  std::vector<Aspect> aspects =
      rows.is_category(column) ? std::vector{category_aspect(rows.category(column), sides, column)}
                               : number_aspects(rows, sides, column);
  const Aspect missing =
      share_aspect(rows, sides, {.column = column, .measure = Measure::share_missing});
  if (missing.difference.error > 0) aspects.push_back(missing);
  for (Aspect& aspect : aspects) aspect.tries *= static_cast<double>(aspects.size());
  return aspects;
}

std::optional<Aspect> code_aspect(const OrderedRows& rows, const Sides& sides,
                                  ColumnNumber column) {
  if (rows.is_category(column)) return {};
  const CategoryCells cells = cells_of(rows, column);
  if (cells.values.empty()) return {};
  Aspect aspect = category_aspect(cells, sides, column);
  aspect.change.limit = std::stod(aspect.change.value);
  return aspect;
}

CategoryCells cells_of(const OrderedRows& rows, ColumnNumber column) {
  if (rows.is_category(column)) return rows.category(column);
  const std::span<const double> values = rows.numbers.row(column);
  const std::vector<double> codes = code_values(values);
  CategoryCells cells;
  if (codes.empty()) return cells;
  for (const double code : codes) cells.values.push_back(number_text(code));
  for (const double value : values) {
    cells.codes.push_back(std::isnan(value) ? CategoryCells::missing
                                            : static_cast<std::int32_t>(position_in(codes, value)));
  }
  return cells;
}

bool is_clear(const Aspect& aspect, std::size_t columns) {
  return aspect.difference.is_clear(aspect.tries * static_cast<double>(columns));
}

const Aspect& leading_aspect(std::span<const Aspect> aspects, std::size_t columns) {
  const auto merit = [&](const Aspect& aspect) {
    if (!is_clear(aspect, columns)) return 0.0;
    const Measure measure = aspect.change.measure;
    // By the rows that it moved: a tail then leads only if little else did.
    if (measure == Measure::share_above || measure == Measure::share_below)
      return 5 * std::abs(aspect.difference.step);
    return aspect.change.size * (measure == Measure::mean ? 2 : 1);
  };
  return *std::ranges::max_element(aspects, {}, merit);
}

std::vector<double> ranks_of(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> sorted;
  sorted.reserve(values.size());
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(values[row])) sorted.emplace_back(values[row], row);
  }
  std::ranges::sort(sorted, {}, &std::pair<double, std::size_t>::first);
  std::vector<double> ranks(values.size(), NAN);
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && sorted[end].first == sorted[first].first) ++end;
    for (std::size_t k = first; k < end; ++k)
      ranks[sorted[k].second] =
          static_cast<double>(first + end) / static_cast<double>(2 * sorted.size());
  }
  return ranks;
}

std::vector<double> standard_ranks(std::span<const double> values, const Sides& sides) {
  std::vector<double> scores(values.size());
  for (const std::size_t side : {0, 1}) {
    std::vector<double> own;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (sides.side_of(row) == side) own.push_back(values[row]);
    }
    own = ranks_of(own);
    double squares = 0, count = 0;
    for (double& rank : own) {
      rank -= 0.5;
      if (std::isnan(rank)) continue;
      squares += rank * rank;
      ++count;
    }
    const double factor = squares > 0 ? std::sqrt(count / squares) : NAN;
    for (std::size_t row = 0, next = 0; row < values.size(); ++row) {
      if (sides.side_of(row) == side) scores[row] = factor * own[next++];
    }
  }
  return scores;
}

std::vector<double> measured_values(const OrderedRows& rows, const ColumnChange& change) {
  std::vector<double> values(rows.size());
  if (rows.is_category(change.column)) {
    const CategoryCells& cells = rows.category(change.column);
    const auto wanted = std::ranges::find(cells.values, change.value) - cells.values.begin();
    std::ranges::transform(cells.codes, values.begin(), [&](std::int32_t code) {
      return code == CategoryCells::missing ? NAN : code == wanted ? 1.0 : 0.0;
    });
  } else {
    std::ranges::copy(rows.numbers.row(change.column), values.begin());
  }
  const bool is_code = change.measure == Measure::share && !rows.is_category(change.column);
  for (double& value : values) {
    if (change.measure == Measure::share_missing) value = std::isnan(value) ? 1 : 0;
    if (std::isnan(value)) continue;
    if (is_code) value = value == change.limit ? 1 : 0;
    if (change.measure == Measure::share_above) value = value > change.limit ? 1 : 0;
    if (change.measure == Measure::share_below) value = value < change.limit ? 1 : 0;
  }
  return values;
}

void measure_change(ColumnChange& change, const OrderedRows& rows, const Sides& sides,
                    const TableInfo& table) {
  std::vector<double> values = measured_values(rows, change);
  if (change.measure == Measure::correlation) {
    std::ranges::transform(standard_ranks(values, sides),
                           standard_ranks(rows.numbers.row(change.other), sides), values.begin(),
                           std::multiplies());
  }
  const auto [before, after] = by_side(values, sides);
  change.before = mean_value(before);
  change.after = mean_value(after);
  if (change.measure == Measure::spread) {
    change.before = mean_distance(before);
    change.after = mean_distance(after);
    change.limit = middle_value(after);
  } else if (change.measure == Measure::mean) {
    // A few far values can move the mean against the rest, or swamp their step.
    const double low = middle_value(before), high = middle_value(after);
    const double ratio = (change.after - change.before) / (high - low);
    const bool agrees = (high > low) == (change.change == Change::high);
    if (high != low && agrees && (ratio < 0.2 || ratio > 5))
      std::tie(change.measure, change.before, change.after) =
          std::tuple(Measure::median, low, high);
    change.change = change.after < change.before ? Change::low : Change::high;
  }
  change.text = change_text(change, table);
}

double mean_value(std::span<const double> values) {
  if (values.empty()) return NAN;
  // Distances from one value sum exactly if all are equal, and their parts cannot overflow.
  const auto count = static_cast<double>(values.size());
  double shift = 0;
  for (const double value : values) shift += (value / 2 - values[0] / 2) / count;
  return values[0] + shift + shift;
}

double middle_value(std::vector<double> values) {
  if (values.empty()) return NAN;
  const auto upper = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), upper, values.end());
  return values.size() % 2 == 1 ? *upper
                                : std::midpoint(*std::max_element(values.begin(), upper), *upper);
}

double mean_distance(const std::vector<double>& values) {
  const double middle = middle_value(values);
  std::vector<double> distances(values.size());
  std::ranges::transform(values, distances.begin(),
                         [&](double value) { return std::abs(value - middle); });
  return mean_value(distances);
}

}  // namespace lpexplain
