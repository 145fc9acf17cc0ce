#include "report/change_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/lists.hpp"
#include "model/change/aspects.hpp"
#include "model/change/change_text.hpp"
#include "report/canvas.hpp"
#include "report/trace_chart.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t episodes_shown_open = 6;
constexpr std::size_t most_others_unfolded = 15;
constexpr std::size_t most_episodes_listed = 300;

/// The positions of the `most` episodes that matter most, in time order. The first of each group go
/// ahead of the others.
std::vector<std::size_t> weightiest(std::span<const Episode> episodes, std::size_t most) {
  std::vector<double> weights;
  for (const Episode& episode : episodes) weights.push_back(episode.weight());
  std::vector<std::size_t> order = count_to<std::size_t>(episodes.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return weights[k]; });
  std::map<std::size_t, std::size_t> seen;
  std::vector<std::size_t> turns(episodes.size());
  for (const std::size_t k : order) turns[k] = seen[episodes[k].group]++;
  std::ranges::stable_sort(order, {}, [&](std::size_t k) { return turns[k]; });
  order.resize(std::min(order.size(), most));
  return sorted_distinct(std::move(order));
}

std::string size_phrase(const Episode& episode) {
  const auto size = static_cast<std::int64_t>(episode.size);
  return size == episode.rows
             ? count_text(size, "row")
             : fmt::format("{} of {}", count_text(size), count_text(episode.rows, "row"));
}

/// The first `told` clear changes in full, and then the names of some others.
std::vector<std::string> what_phrases(const TableInfo& table, const Episode& episode,
                                      std::size_t told, std::size_t named) {
  std::vector<std::string> phrases, others;
  for (const ColumnChange& change : episode.columns) {
    if (!change.clear) break;
    if (phrases.size() < told) {
      phrases.push_back(change.text);
    } else {
      others.push_back(table.name_of(change.column));
    }
  }
  if (!others.empty()) phrases.push_back("also " + first_few(others, named));
  if (!phrases.empty()) return phrases;
  phrases.emplace_back("no column changed beyond its usual ups and downs");
  if (!episode.columns.empty()) phrases.push_back("the nearest is that " + episode.columns[0].text);
  return phrases;
}

Json episode_card(const Explanation& explanation, std::size_t index) {
  const Episode& episode = explanation.episodes[index];
  const TableInfo& table = explanation.table;
  const auto like = std::ranges::count(explanation.episodes, episode.group, &Episode::group);
  Json card{{"id", index + 1},
            {"when", when_phrase(table, episode)},
            {"size", size_phrase(episode)},
            {"first_row", std::to_string(episode.first_row)},
            {"last_row", std::to_string(episode.last_row)},
            {"group", episode.group + 1},
            {"like", like > 1 ? count_text(like - 1, "other episode") : ""},
            {"gist", what_phrases(table, episode, 1, 0)[0]},
            {"what", what_phrases(table, episode, 4, 12)},
            {"chart", nullptr}};
  if (episode.traces.empty()) return card;
  Drawing drawing = draw_episode(table, episode);
  card["chart"] = {{"view_box", fmt::format("0 0 {} {}", canvas::width, drawing.height)},
                   {"drawing", std::move(drawing.svg)}};
  return card;
}

/// A mean has more digits than its rows can vouch for, but a time stamp needs them.
Json value_json(double value) {
  return std::isfinite(value) ? Json(round_to_digits(value, 12)) : Json();
}

Json change_json(const TableInfo& table, const ColumnChange& change, const char* after_key) {
  Json entry{{"name", table.name_of(change.column)},
             {"change", change_name(change.change)},
             {"clear", change.clear},
             {"size", figure_json(change.size)},
             {"measure", measure_name(change.measure)},
             {"before", value_json(change.before)},
             {after_key, value_json(change.after)}};
  if (change.measure == Measure::share) entry["value"] = change.value;
  if (change.measure == Measure::share_above || change.measure == Measure::share_below)
    entry["limit"] = change.limit;
  if (change.measure == Measure::correlation) entry["with"] = table.name_of(change.other);
  entry["reason"] = change.text;
  return entry;
}

Json change_list_json(const TableInfo& table, std::span<const ColumnChange> changes,
                      const char* after_key) {
  Json list = Json::array();
  for (const ColumnChange& change : changes) list.push_back(change_json(table, change, after_key));
  return list;
}

}  // namespace

std::string when_phrase(const TableInfo& table, const Episode& episode) {
  std::string period = period_text(episode.start, episode.end, table);
  if (table.series_column.empty()) return period;
  return fmt::format("{}, {} {}", period, table.series_column,
                     episode.series.empty() ? "missing" : episode.series);
}

std::string episodes_sentence(const Explanation& explanation) {
  if (explanation.episodes.empty()) return {};
  std::int64_t held = 0;
  for (const Episode& episode : explanation.episodes)
    held += static_cast<std::int64_t>(episode.size);
  const std::string episodes = count_text(std::ssize(explanation.episodes), "episode");
  return held == std::ssize(explanation.outliers)
             ? fmt::format("They run together in time, in {}.", episodes)
             : fmt::format("{} of them run together in time, in {}.", count_text(held), episodes);
}

std::string group_episodes_phrase(const Explanation& explanation, std::size_t group) {
  constexpr std::int64_t most_named = 3;
  std::string phrase;
  std::int64_t count = 0;
  for (const Episode& episode : explanation.episodes) {
    if (episode.group == group && count++ < most_named)
      phrase += (phrase.empty() ? "" : "; ") + when_phrase(explanation.table, episode);
  }
  if (count > most_named) phrase += fmt::format("; and {} more", count_text(count - most_named));
  return count > 1 ? fmt::format("this happened {} times: {}", count_text(count), phrase) : phrase;
}

std::vector<std::string> episode_lines(const Explanation& explanation, std::size_t most) {
  const std::vector<Episode>& episodes = explanation.episodes;
  if (episodes.empty()) return {};
  std::vector<std::string> lines{
      episodes.size() <= most
          ? "Episodes, each against the rows around it:"
          : fmt::format("{} of the {} episodes, each against the rows around it:", most,
                        count_text(std::ssize(episodes)))};
  for (const std::size_t k : weightiest(episodes, most)) {
    lines.push_back(fmt::format("  {}: {}, in group {}",
                                when_phrase(explanation.table, episodes[k]),
                                size_phrase(episodes[k]), episodes[k].group + 1));
    lines.push_back(
        fmt::format("    {}", fmt::join(what_phrases(explanation.table, episodes[k], 2, 3), "; ")));
  }
  return lines;
}

std::vector<std::size_t> leading_episodes(const Explanation& explanation) {
  return weightiest(explanation.episodes, episodes_shown_open);
}

Json episodes_part(const Explanation& explanation) {
  const std::vector<Episode>& episodes = explanation.episodes;
  if (episodes.empty()) return {};
  const std::vector<std::size_t> open = leading_episodes(explanation);
  const std::vector<std::size_t> listed = weightiest(episodes, most_episodes_listed);
  Json cards = Json::array(), others = Json::array();
  for (const std::size_t k : listed) {
    Json card = episode_card(explanation, k);
    card["open"] = contains(open, k) && !episodes[k].traces.empty();
    (card["open"] == true ? cards : others).push_back(std::move(card));
  }
  const auto unlisted = std::ssize(episodes) - std::ssize(listed);
  return {{"cards", std::move(cards)},
          {"other_count", others.empty() ? "" : count_text(std::ssize(others), "more episode")},
          {"unfolded", others.size() <= most_others_unfolded},
          {"others", std::move(others)},
          {"unlisted", unlisted > 0 ? count_text(unlisted, "smaller episode") : ""}};
}

Json episode_json(const Explanation& explanation, std::size_t index) {
  const Episode& episode = explanation.episodes[index];
  const TableInfo& table = explanation.table;
  const auto time_json = [&](double time) {
    if (table.time_kind == TimeKind::row) return Json(static_cast<RowNumber>(time));
    return table.time_kind == TimeKind::date ? Json(moment_text(time, table)) : Json(time);
  };
  Json entry{{"id", index + 1},
             {"first_row", episode.first_row},
             {"last_row", episode.last_row},
             {"start", time_json(episode.start)},
             {"end", time_json(episode.end)},
             {"size", episode.size},
             {"rows", episode.rows},
             {"group", episode.group + 1}};
  if (!table.series_column.empty())
    entry["series"] = episode.series.empty() ? Json() : Json(episode.series);
  entry["columns"] = change_list_json(table, episode.columns, "during");
  return entry;
}

std::vector<ColumnChange> clear_changes(const Changes& changes) {
  std::vector<ColumnChange> clear;
  for (const ColumnChange& change : changes.columns) {
    const auto is_told = [&](const ColumnChange& told) { return mirrors(told, change); };
    if (change.clear && std::ranges::none_of(clear, is_told)) clear.push_back(change);
  }
  return clear;
}

std::string part_sentence(const ChangedPart& part) {
  return fmt::format("Where {} ({}% of the rows): {}", part.rule.text,
                     number_text(round_to_digits(100 * part.share, 2)), part.text);
}

std::vector<std::string> change_lines(const Changes& changes, std::size_t most) {
  std::vector<std::string> lines;
  const auto add = [&](const auto& items, std::string_view noun, const auto& text_of) {
    for (std::size_t k = 0; k < std::min(items.size(), most); ++k)
      lines.push_back(std::invoke(text_of, items[k]) + ".");
    if (items.size() > most)
      lines.push_back(fmt::format("And {}.", count_text(std::ssize(items) - most, noun)));
  };
  add(clear_changes(changes), "more column", &ColumnChange::text);
  add(changes.groups, "more part", part_sentence);
  add(changes.mixes, "more mix effect", &MixEffect::text);
  return lines;
}

Json changes_json(const TableInfo& table, const Changes& changes) {
  Json groups = Json::array(), mixes = Json::array();
  for (const ChangedPart& part : changes.groups) {
    groups.push_back({{"id", groups.size() + 1},
                      {"share", figure_json(part.share)},
                      {"reason", part_sentence(part)},
                      {"rule", filter_json(table, part.rule)},
                      {"columns", change_list_json(table, part.columns, "after")}});
  }
  for (const MixEffect& mix : changes.mixes) {
    mixes.push_back({{"name", table.name_of(mix.column)},
                     {"category", table.name_of(mix.category)},
                     {"before", value_json(mix.before)},
                     {"after", value_json(mix.after)},
                     {"after_at_old_mix", value_json(mix.after_at_old_mix)},
                     {"changed_within", mix.changed_within},
                     {"reason", mix.text}});
  }
  return {{"columns", change_list_json(table, changes.columns, "after")},
          {"groups", std::move(groups)},
          {"mix", std::move(mixes)}};
}

}  // namespace lpexplain
