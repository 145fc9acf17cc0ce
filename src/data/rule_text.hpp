#pragma once

#include "lpexplain/table.hpp"

namespace lpexplain {

/// The rule in words, pandas and SQL, with no counts yet.
Rule spell_rule(RowFilter clauses, const TableInfo& table);

}  // namespace lpexplain
