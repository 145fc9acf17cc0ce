#pragma once

#include "lpexplain/table.hpp"

namespace lpexplain {

/// Text as a literal, and a name as a column, in the two languages of filters.
std::string python_string(std::string_view text);
std::string pandas_column(std::string_view name);
std::string sql_string(std::string_view text);
std::string sql_column(std::string_view name);

/// Ends the pandas of a FilterColumn that only widens integers, which a comparison does not need.
constexpr std::string_view widen_integers = R"(.astype("float64"))";

/// A number of `column`, or its date.
std::string spell_value(double value, ColumnNumber column, const TableInfo& table);

/// Such as "wear 208, torque 56.2", from a value for each feature. Its digits suffice to give the
/// term.
std::string spell_parts(const Predicate& predicate, std::span<const double> row,
                        const TableInfo& table);

/// Such as "flow" or "wear × torque".
std::string spell_term(const Predicate& predicate, const TableInfo& table);

/// The rule in words, pandas and SQL, with no counts yet.
Rule spell_rule(RowFilter clauses, const TableInfo& table);

}  // namespace lpexplain
