#pragma once

#include "lpexplain/reason.hpp"
#include "stages/rules/causes.hpp"

namespace lpexplain {

/// A group's cause. If it has a rule, that has no counts yet, and the text is only the words that
/// lead up to it. `sampled` has the columns of its rule, or else of its plot and its block.
Cause word_group(const TableInfo& table, const JudgedGroup& group, const ContrastTable& sampled,
                 RowDescriber& describer);

/// Such as "a, b and c".
std::string column_list(const TableInfo& table, std::span<const ColumnNumber> columns);

}  // namespace lpexplain
