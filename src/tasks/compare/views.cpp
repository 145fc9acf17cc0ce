#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "tasks/compare/compared.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_columns_viewed = 12;
constexpr std::size_t most_groups_viewed = 6;
constexpr std::size_t most_values_viewed = 8;
constexpr std::size_t most_rows_viewed = 20'000;

std::vector<ChangeView::Share> changed_shares(const Compared& compared,
                                              const ColumnChange& change) {
  const CategoryCells cells =
      change.measure == Measure::share ? cells_of(compared.rows, change.column) : CategoryCells();
  if (cells.values.empty()) return {{"", change.before, change.after}};
  std::vector<ChangeView::Share> shares;
  shares.reserve(cells.values.size());
  for (const std::string& value : cells.values) shares.push_back({value});
  std::array<double, 2> totals{};
  for (std::size_t row = 0; row < cells.codes.size(); ++row) {
    if (cells.codes[row] == CategoryCells::missing) continue;
    ChangeView::Share& share = shares[cells.codes[row]];
    ++(compared.sides.side_of(row) == 0 ? share.before : share.after);
    ++totals[compared.sides.side_of(row)];
  }
  for (ChangeView::Share& share : shares) {
    share.before /= std::max(totals[0], 1.0);
    share.after /= std::max(totals[1], 1.0);
  }
  std::ranges::stable_sort(shares, std::greater(), [&](const ChangeView::Share& share) {
    return std::pair(share.value == change.value, std::abs(share.after - share.before));
  });
  shares.resize(std::min(shares.size(), most_values_viewed));
  return shares;
}

ChangeView::Rows rows_viewed(const Compared& compared, const ColumnChange& change,
                             std::size_t side) {
  const OrderedRows& all = compared.rows;
  std::vector<std::size_t> own = count_to<std::size_t>(all.size());
  std::erase_if(own, [&](std::size_t row) { return compared.sides.side_of(row) != side; });
  ChangeView::Rows viewed;
  const bool is_pair = change.measure == Measure::correlation;
  if (compared.table.has_times() && !own.empty() && !is_pair) {
    const std::size_t rows_a_slice = is_share(change.measure) ? 100 : 1;
    viewed.trace =
        trace_of(all, change, std::clamp<std::size_t>(own.size() / rows_a_slice, 8, 160), own);
  }
  if (is_share(change.measure)) return viewed;
  for (const std::size_t row : thinned(own, most_rows_viewed)) {
    const double value = all.numbers(change.column, row);
    const double other = is_pair ? all.numbers(change.other, row) : 0;
    if (std::isnan(value) || std::isnan(other)) continue;
    viewed.values.push_back(value);
    if (is_pair) viewed.others.push_back(other);
  }
  return viewed;
}

ChangeView view_of_change(const Compared& compared, const ColumnChange& change) {
  ChangeView view{change, {}, rows_viewed(compared, change, 0), rows_viewed(compared, change, 1)};
  if (is_share(change.measure)) view.shares = changed_shares(compared, change);
  return view;
}

}  // namespace

std::vector<ChangeView> make_views(const Compared& compared, const Changes& changes) {
  std::vector<ChangeView> views;
  for (const ColumnChange& change : changes.columns) {
    if (!change.clear || views.size() == most_columns_viewed) break;
    if (std::ranges::none_of(views,
                             [&](const ChangeView& view) { return mirrors(view.change, change); }))
      views.push_back(view_of_change(compared, change));
  }
  for (std::size_t k = 0; k < std::min(changes.groups.size(), most_groups_viewed); ++k) {
    const ChangedPart& group = changes.groups[k];
    views.push_back(view_of_change(compared.within(group.rule.clauses), group.columns[0]));
    views.back().group = k;
  }
  return views;
}

}  // namespace lpexplain
