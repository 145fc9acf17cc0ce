#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "model/contrast/rule_search.hpp"
#include "stages/rules/category_limits.hpp"

namespace lpexplain {

/// A group, and where to look for its rule.
struct RuleRequest {
  Indices members;
  std::vector<ColumnNumber> columns;
  std::vector<ColumnNumber> hints;   ///< Those of `columns` that other evidence blames.
  std::span<const Condition> start;  ///< A clause that most members pass, if one is known.
};

/// What the outliers as a whole say of a rule. Its group cannot judge it, as the members were
/// grouped for being alike.
enum class Support : std::uint8_t {
  by_chance,      ///< It marks a rare place, which holds just its share of the outliers.
  unknown,        ///< It passes too few rows to tell.
  loose,          ///< It passes many ordinary rows too, and so misses what a plot may show.
  beyond_chance,  ///< So many pass it that the search cannot have made it of noise.
};

struct GroupRule {
  RowFilter clauses;  ///< Empty if no short rule holds for most of the group.
  Support support = Support::unknown;
  Indices matching;                   ///< The members that pass it.
  std::vector<ColumnNumber> columns;  ///< As in Cause.
  std::vector<Change> changes;
};

/// By members and terms, so that only the groups that were joined are searched a second time.
using KnownRules = std::map<std::pair<Indices, Indices>, FoundRule>;

/// Stage 8. Each group's rule, and every column that sets it apart. `flags` are columns that mark
/// most outliers by themselves.
std::vector<GroupRule> find_rules(const Engine& engine, RuleSearch& search,
                                  const Symptoms& symptoms, std::span<const RuleRequest> groups,
                                  std::span<const ColumnNumber> flags, KnownRules& known);

/// One condition on `columns` that nearly all outliers pass, and few ordinary rows. Empty if there
/// is none.
RowFilter find_headline(RuleSearch& search, std::span<const ColumnNumber> columns);

}  // namespace lpexplain
