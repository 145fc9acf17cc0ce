#include "stages/refine/strays.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "stages/refine/fingerprints.hpp"
#include "stages/refine/refine.hpp"

namespace lpexplain {
namespace {

/// A quarter of the ordinary range beyond all ordinary rows, as Symptom::distance has it.
constexpr float far_distance = 0.22F;

using ColumnSymptoms = std::span<const Symptom>;
/// A position among the columns, and a side.
using ColumnSide = std::pair<std::size_t, std::int32_t>;

/// The one column that speaks of `outlier`, if just one does.
std::optional<ColumnSide> only_side(std::span<const ColumnSymptoms> columns, std::int32_t outlier) {
  std::optional<ColumnSide> side;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Symptom& symptom = columns[column][outlier];
    const bool is_shared = std::min(borne_out(symptom), symptom.contrast) >= plain_strength;
    if (symptom.distance < far_distance && !is_shared) continue;
    if (side) return std::nullopt;
    side = {column, symptom.kind};
  }
  return side;
}

std::map<ColumnSide, Indices> strays_among(const Indices& members,
                                           std::span<const ColumnSymptoms> columns) {
  std::map<ColumnSide, Indices> strays;
  std::map<std::size_t, std::size_t> in_column;
  for (const std::int32_t member : members) {
    if (const std::optional<ColumnSide> side = only_side(columns, member)) {
      strays[*side].push_back(member);
      ++in_column[side->first];
    }
  }
  std::erase_if(strays, [&](const auto& each) {
    const std::size_t column = each.first.first;
    const auto is_far = [&](std::int32_t row) {
      return columns[column][row].distance >= far_distance;
    };
    return in_column[column] >= rows_per_group || std::ranges::none_of(each.second, is_far);
  });
  return strays;
}

}  // namespace

bool set_strays_apart(Grouping& groups, const std::vector<bool>& are_clear,
                      const Symptoms& symptoms, std::span<const ColumnNumber> columns,
                      std::size_t most) {
  std::vector<ColumnSymptoms> cells;
  for (const ColumnNumber column : columns) cells.push_back(symptoms.in(column));
  const std::size_t too_many = 2 * rows_per_group * cells.size();  // For strays to be half.
  Indices labels = groups.labels;
  std::map<ColumnSide, std::size_t> homes;
  const std::vector<Indices> members = groups.members();
  for (std::size_t group = 0; group < groups.count; ++group) {
    if (!are_clear[group] || members[group].size() >= too_many) continue;
    const std::map<ColumnSide, Indices> strays = strays_among(members[group], cells);
    std::size_t count = 0;
    for (const auto& [side, rows] : strays) count += rows.size();
    if (2 * count < members[group].size()) continue;
    for (const auto& [side, rows] : strays) {
      const std::size_t home = homes.try_emplace(side, groups.count + homes.size()).first->second;
      for (const std::int32_t row : rows) labels[row] = static_cast<std::int32_t>(home);
    }
  }
  Grouping parted = Grouping::compact(std::move(labels));
  if (parted.count <= groups.count || parted.count > most) return false;
  groups = std::move(parted);
  return true;
}

}  // namespace lpexplain
