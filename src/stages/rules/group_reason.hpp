// A group's cause as far as a sample of the ordinary rows can take it: a rule lacks its count of
// ordinary matches.
#pragma once

#include <optional>
#include <span>

#include "data/predicate.hpp"
#include "stages/rules/rules.hpp"

namespace lpexplain {

/// What every rule is set against.
struct RuleBackground {
  const TableInfo& table;
  ColumnViews ordinary;
  std::size_t pairs_searched = 0;
};

inline bool can_have_rule(const JudgedGroup& group) { return group.clear == true && group.plot; }

/// If it has a rule, its text is only the words that lead up to that. `usual`: most members have a
/// usual value in both columns of the plot.
Cause draft_group_cause(const RuleBackground& background, const JudgedGroup& group,
                        const ColumnViews& members, bool usual);

std::optional<Rule> draft_headline_rule(const RuleBackground& background,
                                        std::span<const ColumnNumber> columns,
                                        const ColumnViews& outliers);

}  // namespace lpexplain
