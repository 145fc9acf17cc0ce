// Phrases that the summary, the page and the plots share. None is escaped yet.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "lpexplain/explanation.hpp"

namespace lpexplain {

/// Such as "a, b and 3 more".
std::string first_few(std::span<const std::string> items, std::size_t most);

/// Such as "260 outliers among 11,183 rows, chosen by y = 1."
std::string outliers_sentence(const Explanation& explanation);

/// Such as "5 groups, of which 3 stand out clearly."
std::string groups_sentence(const Explanation& explanation);

/// Such as "6 columns searched. Categories: site. Skipped: note (text).", with at most `most` of
/// each named.
std::string columns_sentence(const Explanation& explanation, std::size_t most);

/// Such as "By site: north (30), south (4)". Empty without counts.
std::string described_phrase(const TableInfo& table, std::span<const ValueCount> counts);

/// Such as "pressure against flow": the vertical axis first.
std::string pair_phrase(const TableInfo& table, ColumnPair pair);

/// Such as "row 17 (serial A-113)" or "row 17 (line 19)".
std::string row_phrase(const TableInfo& table, const Outlier& outlier);

}  // namespace lpexplain
