// Phrases that the summary, the page and the plots share. None is escaped yet.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "report/plot_data.hpp"

namespace lpexplain {

/// A reason in three parts, so that its rule can be set off.
struct CutReason {
  std::string_view lead;
  std::string_view stated;  ///< The rule, or "this holds" if the lead is it. Empty without one.
  std::string_view counts;  ///< Such as " in 24 of 24 rows, and in 0 of 1,397 ordinary rows".
};
CutReason cut_reason(const Cause& cause);

/// Such as "a, b and 3 more".
std::string first_few(std::span<const std::string> items, std::size_t most);

/// Such as "260 outliers among 11,183 rows, chosen by y = 1."
std::string outliers_sentence(const Explanation& explanation);

/// Such as "5 groups, of which 3 stand out clearly."
std::string groups_sentence(const Explanation& explanation);

/// Such as "Nothing explains 10 of the 339 outliers (2.9%): ...". Empty if there are none such.
std::string unexplained_sentence(const Explanation& explanation);

/// Such as "heat is high, site is mostly north and 3 more". Empty if the reason says as much.
std::string changes_phrase(const PlotData& data, const Section& section, std::size_t most);

/// Such as "6 columns searched, with site as a category. Skipped: note (text).", with at most
/// `most` of each named.
std::string columns_sentence(const Explanation& explanation, std::size_t most);

/// Such as "Skipped: note (text)." Empty if no column was.
std::string skipped_sentence(const TableInfo& table, std::size_t most);

std::vector<std::string> note_texts(const TableInfo& table, Note::Level level);

/// RowLabel::time, as a date or a number. Empty without one.
std::string row_time_text(const TableInfo& table, std::optional<double> time);

/// Such as "By site: north (30), south (4)". Empty without counts.
std::string described_phrase(const TableInfo& table, std::span<const ValueCount> counts);

/// Such as "pressure against flow": the vertical axis first.
std::string pair_phrase(const TableInfo& table, ColumnPair pair);

/// What a picture shows, in a few words.
std::string view_phrase(const TableInfo& table, const PictureView& view);

/// Such as "row 17 (serial A-113)" or "row 17 (line 19)".
std::string row_phrase(const TableInfo& table, const Outlier& outlier);

}  // namespace lpexplain
