#include "data/set_aside_region.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace lpexplain {
namespace {

/// Orders cells, with the missing number last.
std::pair<double, std::string_view> cell_key(double number, std::string_view word) {
  return {std::isnan(number) ? HUGE_VAL : number, word};
}

struct ValueTally {
  const SetAsideCell* cell = nullptr;
  RegionCounts counts;
};

/// Ascending.
std::vector<ValueTally> tally_values(std::span<const SetAsideCell> cells,
                                     const std::vector<bool>& is_outlier) {
  const RowNumber outliers = std::count(is_outlier.begin(), is_outlier.end(), true);
  std::map<std::pair<double, std::string_view>, ValueTally> by_value;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const ValueTally fresh{&cells[k], {outliers, std::ssize(cells) - outliers}};
    RegionCounts& counts =
        by_value.try_emplace(cell_key(cells[k].number, cells[k].word), fresh).first->second.counts;
    ++(is_outlier[k] ? counts.outliers_within : counts.others_within);
  }
  std::vector<ValueTally> tallies;
  tallies.reserve(by_value.size());
  for (const auto& [key, tally] : by_value) tallies.push_back(tally);
  return tallies;
}

/// The values that each lead by much. So there are five at most.
CellRegion leading_values(const std::vector<ValueTally>& tallies) {
  constexpr double least_own_lead = 0.17;
  constexpr RowNumber fewest_outliers = 3;
  CellRegion region;
  for (const auto& [cell, counts] : tallies) {
    if (counts.lead() >= least_own_lead && counts.outliers_within >= fewest_outliers)
      region.values.push_back(*cell);
  }
  return region;
}

/// The run of numbers whose leads have the greatest sum, by Kadane's method.
CellRegion leading_range(const std::vector<ValueTally>& tallies) {
  CellRegion best;
  double most = 0, lead = 0, low = 0;
  for (const auto& [cell, counts] : tallies) {
    if (std::isnan(cell->number)) break;
    if (lead <= 0) low = cell->number;
    lead = std::max(lead, 0.0) + counts.lead();
    if (lead <= most) continue;
    most = lead;
    best = {.low = low, .high = cell->number};
  }
  return best;
}

/// The log-likelihood of `part` of `all` rows, at their own share.
double fit_at_own_share(RowNumber part, RowNumber all) {
  const auto term = [&](RowNumber count) {
    const auto rows = static_cast<double>(count);
    return count == 0 ? 0 : rows * std::log(rows / static_cast<double>(all));
  };
  return term(part) + term(all - part);
}

}  // namespace

bool CellRegion::holds(double number, std::string_view word) const {
  return (number >= low && number <= high) ||
         std::ranges::any_of(values, [&](const SetAsideCell& value) {
           return cell_key(value.number, value.word) == cell_key(number, word);
         });
}

void RegionCounts::add(bool is_outlier, bool within) {
  ++(is_outlier ? outliers : others);
  if (within) ++(is_outlier ? outliers_within : others_within);
}

double RegionCounts::lead() const {
  return static_cast<double>(outliers_within) / static_cast<double>(outliers) -
         static_cast<double>(others_within) / static_cast<double>(others);
}

double RegionCounts::surprise() const {
  if (outliers_within == 0) return 0;
  // Any outlier might have begun the region, and so is no evidence; and any might have ended it.
  const RowNumber rest = outliers - 1, rest_within = outliers_within - 1;
  return fit_at_own_share(rest_within, rest) + fit_at_own_share(others_within, others) -
         fit_at_own_share(rest_within + others_within, rest + others) -
         2 * std::log(static_cast<double>(outliers));
}

CountedRegion find_region(std::span<const SetAsideCell> cells,
                          const std::vector<bool>& is_outlier) {
  const auto counted = [&](CellRegion region) {
    RegionCounts counts;
    for (std::size_t k = 0; k < cells.size(); ++k)
      counts.add(is_outlier[k], region.holds(cells[k].number, cells[k].word));
    return CountedRegion{std::move(region), counts};
  };
  const std::vector<ValueTally> tallies = tally_values(cells, is_outlier);
  const CountedRegion values = counted(leading_values(tallies));
  const CountedRegion range = counted(leading_range(tallies));
  // A range can always gain a little by taking in a neighbour of the value that matters.
  return range.counts.lead() > values.counts.lead() + plainer_margin &&
                 (range.counts.surprise() > 0 || values.region.values.empty())
             ? range
             : values;
}

}  // namespace lpexplain
