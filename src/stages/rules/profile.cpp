#include "stages/rules/profile.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/radix_sort.hpp"
#include "model/contrast/rule_search.hpp"

namespace lpexplain {
namespace {

/// A shift of 1.35 deviations does this much to a normal column.
constexpr float least_excess = 0.5F;

/// The shares of the members and of the ordinary rows that lie in some place.
struct Excess {
  float members = 0, ordinary = 0;

  [[nodiscard]] float size() const { return members - ordinary; }
  Excess operator+(Excess more) const { return {members + more.members, ordinary + more.ordinary}; }
};

/// `shares` are those of the members on one side.
Excess best_tail(std::vector<float> shares, std::size_t members) {
  radix_sort(shares);
  Excess best;
  for (std::size_t k = 0; k < shares.size(); ++k) {
    const Excess tail{static_cast<float>(k + 1) / static_cast<float>(members), shares[k]};
    if (tail.size() > best.size()) best = tail;
  }
  return best;
}

}  // namespace

std::optional<ColumnDifference> difference_in(const Symptoms& symptoms, ColumnNumber column,
                                              const Indices& members) {
  const std::span<const Symptom> all = symptoms.in(column);
  const auto count = static_cast<float>(members.size());
  std::vector<float> lows, highs;
  std::map<std::int32_t, Excess> values;
  float distance = 0;
  for (const std::int32_t member : members) {
    const Symptom& symptom = all[member];
    distance += symptom.distance / count;
    if (symptom.kind == Symptom::low || symptom.kind == Symptom::high) {
      (symptom.kind == Symptom::low ? lows : highs).push_back(symptom.share);
    } else {
      Excess& value = values[symptom.kind];
      value = {value.members + 1 / count, symptom.share};
    }
  }
  Excess listed;
  for (const auto& [kind, value] : values) {
    // Of very many values, each member would have a rare one. So a value's first is no evidence.
    const float further = value.members - (members.size() > 1 ? 1 / count : 0);
    if (kind != Symptom::missing && further > 2 * value.ordinary + 1e-6F)
      listed = listed + Excess{further, value.ordinary};
  }

  const Excess low = best_tail(lows, members.size()), high = best_tail(highs, members.size());
  const bool both = std::min(low.size(), high.size()) > std::max(low.size(), high.size()) / 4;
  const auto [excess, change] = std::max<std::pair<Excess, Change>>(
      {{both ? low + high : Excess(), Change::high_and_low},
       {low, Change::low},
       {high, Change::high},
       {values[Symptom::missing], Change::missing},
       {listed, Change::category}},
      [](const auto& a, const auto& b) { return a.first.size() < b.first.size(); });

  const double surprise = count * excess.members *
                          std::log(excess.members / std::max(excess.ordinary, least_share / 8));
  const double tries = 2.0 * static_cast<double>(symptoms.columns.size()) * count;
  if (excess.size() < least_excess || surprise < std::log(tries) + least_saving) return {};
  return ColumnDifference{column, change, excess.size() + distance / 10};
}

}  // namespace lpexplain
