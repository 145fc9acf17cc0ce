#include "model/usual_values.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/number_text.hpp"
#include "base/pick.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t fewest_in_slice = 25;
constexpr std::size_t most_slices = 16;

std::vector<double> present(std::span<const double> values) {
  return pick(values, [&](std::size_t k) { return !std::isnan(values[k]); });
}

/// The values 1% and 5% of the way along `order`.
std::pair<double, double> tail_percentiles(std::span<const double> values, auto order) {
  const std::size_t outer = (values.size() - 1) / 100;
  const std::size_t inner = (values.size() - 1) / 20;
  // The values are in random order, so the first few tell where the outer tenth begins.
  std::vector<double> tail(values.begin(), values.begin() + std::min<long>(256, ssize(values)));
  const auto tenth = tail.begin() + ssize(tail) / 10;
  std::nth_element(tail.begin(), tenth, tail.end(), order);
  tail = pick(values, [&, bound = *tenth](std::size_t k) { return !order(bound, values[k]); });
  if (tail.size() <= inner) tail.assign(values.begin(), values.end());

  std::nth_element(tail.begin(), tail.begin() + inner, tail.end(), order);
  std::nth_element(tail.begin(), tail.begin() + outer, tail.begin() + inner, order);
  return {tail[outer], tail[inner]};
}

UsualRange round_outwards(double low, double high) {
  if (low == high) return {low, high};
  return {floor_to_digits(low, digits_against(low, high - low, 3)),
          ceil_to_digits(high, digits_against(high, high - low, 3))};
}

std::optional<UsualValues::Spread> spread_of(std::span<const double> values) {
  if (values.empty()) return {};
  const auto [low, inner_low] = tail_percentiles(values, std::less());
  const auto [high, inner_high] = tail_percentiles(values, std::greater());
  return UsualValues::Spread{.usual = round_outwards(low, high),
                             .middle = round_outwards(inner_low, inner_high)};
}

/// Distinct values that cut a column into slices of about equal count.
std::vector<double> slice_bounds_of(std::span<const double> column) {
  std::vector<double> values = present(column.first(std::min<std::size_t>(512, column.size())));
  const std::size_t slices = std::min(most_slices, values.size() / fewest_in_slice);
  if (slices < 2) return {};
  std::ranges::sort(values);
  for (const double value : column) {  // NaN loses both comparisons.
    if (value < values.front()) values.front() = value;
    if (value > values.back()) values.back() = value;
  }
  std::vector<double> bounds;
  for (std::size_t k = 0; k <= slices; ++k) {
    const double bound = values[k * (values.size() - 1) / slices];
    if (bounds.empty() || bound > bounds.back()) bounds.push_back(bound);
  }
  return bounds;
}

}  // namespace

UsualValues::Column& UsualValues::load(std::size_t column) {
  Column& slot = columns_[column];
  std::call_once(slot.loaded, [&] {
    slot.values.resize(rows_.rows());
    for (std::size_t row = 0; row < rows_.rows(); ++row) slot.values[row] = rows_(row, column);
    const bool has_gaps =
        std::ranges::any_of(slot.values, [](double value) { return std::isnan(value); });
    slot.spread = has_gaps ? spread_of(present(slot.values)) : spread_of(slot.values);
  });
  return slot;
}

const std::optional<UsualValues::Spread>& UsualValues::spread(std::size_t column) {
  return load(column).spread;
}

std::optional<UsualValues::Slice> UsualValues::slice(std::size_t column, std::size_t given,
                                                     double value) {
  const std::scoped_lock lock(slicing_);
  const std::vector<double>& keys = load(given).values;
  std::vector<double>& bounds = load(given).slice_bounds;
  if (bounds.empty()) bounds = slice_bounds_of(keys);
  if (bounds.size() < 2 || value < bounds.front() || value > bounds.back()) return {};
  const auto end = std::upper_bound(bounds.begin(), bounds.end() - 1, value);

  const auto [entry, is_new] = slices_.try_emplace({column, given, end - bounds.begin()});
  if (is_new) {
    const UsualRange near = round_outwards(end[-1], end[0]);
    const std::vector<double> values =
        present(pick<double>(load(column).values, [&](std::size_t k) {
          return static_cast<int>(keys[k] >= near.low) & static_cast<int>(keys[k] <= near.high);
        }));
    const std::optional<Spread> spread = spread_of(values);
    if (spread && values.size() >= fewest_in_slice) entry->second = {near, spread->usual};
  }
  return entry->second;
}

}  // namespace lpexplain
