#include "lpexplain/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "base/threads.hpp"
#include "lpexplain/error.hpp"
#include "runtime/random.hpp"
#include "tasks/compare/compared.hpp"

namespace lpexplain {
namespace {

constexpr RowNumber most_rows_compared = 50'000;
constexpr RowNumber most_cells_compared = RowNumber{1} << 22;

struct SampledSides {
  std::array<RowNumber, 2> counts{};
  std::vector<RowNumber> rows;
};

/// `after` and `left_out` ascend.
SampledSides sample_sides(const TableInfo& table, std::span<const RowNumber> after,
                          std::span<const RowNumber> left_out) {
  const auto each_row = [&](const auto& visit) {
    auto next_after = after.begin(), next_out = left_out.begin();
    for (RowNumber row = 0; row < table.rows; ++row) {
      const bool is_after = next_after != after.end() && *next_after == row;
      const bool is_out = next_out != left_out.end() && *next_out == row;
      next_after += is_after ? 1 : 0;
      next_out += is_out ? 1 : 0;
      if (!is_out) visit(row, is_after ? 1 : 0);
    }
  };
  SampledSides sample;
  each_row([&](RowNumber, std::size_t side) { ++sample.counts[side]; });

  // Knuth's selection sampling, which takes exactly so many.
  const auto columns = static_cast<RowNumber>(table.described_number());
  const RowNumber most =
      std::clamp<RowNumber>(most_cells_compared / (columns + 1), 2048, most_rows_compared);
  std::array<RowNumber, 2> left = sample.counts, wanted{most, most};
  RandomStream random(0, Purpose::row_order, 0);
  each_row([&](RowNumber row, std::size_t side) {
    if (static_cast<RowNumber>(random.below(left[side]--)) >= wanted[side]) return;
    --wanted[side];
    sample.rows.push_back(row);
  });
  return sample;
}

/// Whether each side is sorted by some column, so that its order says nothing of time.
bool is_sorted_by_a_column(const OrderedRows& rows, std::span<const std::uint8_t> after) {
  for (ColumnNumber column = 0; column < rows.columns(); ++column) {
    const auto value = [&](std::size_t row) -> double {
      return rows.is_category(column) ? rows.category(column).codes[row]
                                      : rows.numbers(column, row);
    };
    std::array<std::size_t, 2> rises{}, falls{};
    std::array<double, 2> last{NAN, NAN};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      rises[after[row]] += value(row) > last[after[row]] ? 1 : 0;
      falls[after[row]] += value(row) < last[after[row]] ? 1 : 0;
      last[after[row]] = value(row);
    }
    // Codes go by first appearance, so they rise in a table that is sorted by their category.
    if ((falls[0] + falls[1] == 0 && rises[0] > 0 && rises[1] > 0) ||
        (rises[0] + rises[1] == 0 && falls[0] > 0 && falls[1] > 0))
      return true;
  }
  return false;
}

}  // namespace

std::vector<std::uint8_t> Compared::passing(const RowFilter& filter) const {
  ColumnViews views{rows.size(), decltype(ColumnViews::numbers)(rows.columns()),
                    decltype(ColumnViews::categories)(rows.columns())};
  for (const ColumnNumber column : columns_in(filter)) {
    if (rows.is_category(column)) {
      views.categories[column] = &rows.category(column);
    } else {
      views.numbers[column] = rows.numbers.row(column);
    }
  }
  return match_rows(filter, views);
}

Compared Compared::within(const RowFilter& filter) const {
  const std::vector<std::uint8_t> passes = passing(filter);
  std::array<bool, 2> has_some{};
  for (std::size_t row = 0; row < rows.size(); ++row)
    has_some[sides.side_of(row)] |= passes[row] != 0;
  std::vector<std::size_t> kept;
  std::vector<std::uint8_t> after;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (passes[row] == 0 && has_some[sides.side_of(row)]) continue;
    kept.push_back(row);
    after.push_back(static_cast<std::uint8_t>(sides.side_of(row)));
  }
  return {table, rows.pick(kept), Sides(std::move(after), {}, Sides::Order::none)};
}

Comparison compare(const Table& table, const Division& division, const Context& context) {
  const TableInfo& info = table.info();
  const std::vector<RowNumber> after = sorted_distinct(division.after);
  if (!after.empty() && (after.front() < 0 || after.back() >= info.rows)) {
    throw InputError(fmt::format("there is no row {}: the table's rows are 0 to {}",
                                 after.front() < 0 ? after.front() : after.back(), info.rows - 1));
  }
  std::vector<RowNumber> left_out = division.neither;
  left_out.insert(left_out.end(), info.empty_rows.begin(), info.empty_rows.end());
  const SampledSides sample = sample_sides(info, after, sorted_distinct(std::move(left_out)));
  Comparison comparison{
      info, {division.before_name, sample.counts[0]}, {division.after_name, sample.counts[1]}};
  for (const ComparedSide& side : {comparison.before, comparison.after}) {
    if (side.rows == 0)
      throw InputError(fmt::format("one side has no rows to compare: {}", side.name));
  }
  if (const RowNumber unplaced = info.filled_rows() - sample.counts[0] - sample.counts[1]) {
    comparison.table.notes.push_back(
        {Note::Level::info,
         fmt::format("Left out, as on neither side: {}.", count_text(unplaced, "row"))});
  }

  with_threads(context.threads, [&] {
    const Progress progress(context, "changes");
    const FetchedRows fetched(table, sample.rows, info.has_times(), context);
    OrderedRows rows = fetched.in_order(sample.rows);
    std::vector<std::uint8_t> is_after;
    is_after.reserve(rows.stamps.size());
    for (const Stamp& stamp : rows.stamps)
      is_after.push_back(std::ranges::binary_search(after, stamp.row) ? 1 : 0);
    comparison.after.sampled = std::ranges::count(is_after, 1);
    comparison.before.sampled = std::ssize(is_after) - comparison.after.sampled;

    // Many logs have no time column, so the rows' own order is heeded unless it is a sort's.
    comparison.in_order = info.has_times() || !is_sorted_by_a_column(rows, is_after);
    const bool dated = info.has_times() && info.time_kind == TimeKind::date;
    Sides sides(std::move(is_after), rows.stamps,
                dated                 ? Sides::Order::dates
                : comparison.in_order ? Sides::Order::rows
                                      : Sides::Order::none);
    const Compared compared{info, std::move(rows), std::move(sides)};
    comparison.changes = find_changes(compared, context);
    if (dated) compare_volumes(compared, comparison);
    comparison.views = make_views(compared, comparison.changes);
    progress.finish();
  });
  return comparison;
}

}  // namespace lpexplain
