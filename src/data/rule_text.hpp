#pragma once

#include "lpexplain/table.hpp"

namespace lpexplain {

/// Such as "flow" or "wear × torque".
std::string spell_term(const Predicate& predicate, const TableInfo& table);

/// The rule in words, pandas and SQL, with no counts yet.
Rule spell_rule(RowFilter clauses, const TableInfo& table);

}  // namespace lpexplain
