// Episodes and changes as the summaries, the pages and the JSON have them. No text is escaped yet.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "lpexplain/explanation.hpp"
#include "report/json_text.hpp"

namespace lpexplain {

/// Such as "2024-01-03 15:20 to 15:40, host web-1".
std::string when_phrase(const TableInfo& table, const Episode& episode);

/// Such as "434 of them run together in time, in 7 episodes." Empty if there are none.
std::string episodes_sentence(const Explanation& explanation);

/// When the episodes of a group were. Empty if it has none.
std::string group_episodes_phrase(const Explanation& explanation, std::size_t group);

/// A heading, and two lines for each of the `most` episodes that matter most. None without any.
std::vector<std::string> episode_lines(const Explanation& explanation, std::size_t most);

/// The positions of the few episodes that are drawn unasked, in time order.
std::vector<std::size_t> leading_episodes(const Explanation& explanation);

/// For assets/episodes.html. Null without episodes.
Json episodes_part(const Explanation& explanation);

Json episode_json(const Explanation& explanation, std::size_t index);

/// The clear changes, with a relation only once.
std::vector<ColumnChange> clear_changes(const Changes& changes);

/// Such as "Where region is E (25% of the rows): latency_ms rose ...".
std::string part_sentence(const ChangedPart& part);

/// What introduces Explanation::changes.
inline constexpr std::string_view as_a_whole_lead = "As a whole, they differ from the other rows:";

/// A line for each of the `most` first clear columns, parts and mixes.
std::vector<std::string> change_lines(const Changes& changes, std::size_t most);

/// With the keys "columns", "groups" and "mix".
Json changes_json(const TableInfo& table, const Changes& changes);

}  // namespace lpexplain
