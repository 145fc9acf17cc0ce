#include "tasks/explain/wholes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "data/set_aside_check.hpp"
#include "lpexplain/compare.hpp"
#include "model/change/change_text.hpp"
#include "stages/episodes/episode_groups.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_changes_told = 3;
constexpr double sharp_share = 0.8;
/// Fewer outliers differ as a whole only if they do one by one.
constexpr std::size_t fewest_compared = 30;
/// Over one row in so many, the outliers are rather a side of the table.
constexpr std::ptrdiff_t side_parts = 4;

bool has_clear_column(const Episode& episode) {
  return !episode.columns.empty() && episode.columns[0].clear;
}

void name_columns(Cause& cause, std::span<const ColumnChange> changes) {
  cause.columns.clear();
  cause.changes.clear();
  for (const ColumnChange& change : changes) {
    cause.columns.push_back(change.column);
    cause.changes.push_back(change.change);
  }
}

double precision_of(const Rule& rule) {
  return static_cast<double>(rule.matches) /
         static_cast<double>(rule.matches + rule.ordinary_matches);
}

/// Whether a rule picks out nearly all of a group, and little else.
bool has_sharp_rule(const Group& group) {
  const std::optional<Rule>& rule = group.reason.rule;
  return rule && precision_of(*rule) >= sharp_share &&
         static_cast<double>(rule->matches) >= sharp_share * static_cast<double>(group.size);
}

/// A rule that only finds the hours of the episodes, by what the load then was, is dropped.
void tell_by_episodes(Group& group, std::span<const Episode* const> episodes,
                      const TableInfo& table) {
  const std::vector<ColumnChange> changes = shared_changes(episodes);
  if (changes.empty()) return;
  Cause& cause = group.reason;
  if (cause.rule) {
    const std::vector<ColumnNumber> tested = columns_in(cause.rule->clauses);
    const auto is_changed = [&](ColumnNumber column) {
      return std::ranges::count(changes, column, &ColumnChange::column) > 0;
    };
    const auto changed = std::ranges::count_if(tested, is_changed);
    // A short law of the columns that changed says all, and can name their relation.
    if (has_sharp_rule(group) && tested.size() <= 2 && changed > 0 &&
        changes.size() <= most_changes_told) {
      if (!is_changed(cause.columns[0]) && cause.changes.size() > 1) {
        std::swap(cause.columns[0], cause.columns[1]);
        std::swap(cause.changes[0], cause.changes[1]);
      }
      return;
    }
    if (changed < std::ssize(tested) || precision_of(*cause.rule) < 0.5) cause.rule.reset();
  }

  std::vector<std::string> gists;
  for (std::size_t k = 0; k < std::min(changes.size(), most_changes_told); ++k)
    gists.push_back(change_gist(changes[k], table));
  if (const auto others = std::ssize(changes) - std::ssize(gists); others > 0)
    gists.push_back("and " + count_text(others, "more column") + " changed");
  std::string text =
      fmt::format("{} ({})", fmt::join(gists, ", "), count_text(std::ssize(episodes), "episode"));
  if (cause.rule) {
    const std::size_t counts = cause.text.rfind(" in ", cause.text.rfind(", and in "));
    text += ": " + cause.rule->text + cause.text.substr(counts);
  }
  cause.text = std::move(text);
  cause.kind = changes.size() == 1 ? ReasonKind::one_column : ReasonKind::several_columns;
  name_columns(cause, changes);
}

/// A row that is odd in none of the columns that changed is told by its episode.
void tell_by_episode(Cause& cause, const Episode& episode) {
  const auto is_told = [&](const ColumnChange& change) {
    return change.clear && contains(cause.columns, change.column);
  };
  if (!has_clear_column(episode) || std::ranges::any_of(episode.columns, is_told)) return;
  cause = {.kind = ReasonKind::one_column,
           .text = "it is part of an episode in which " + episode.columns[0].text,
           .columns = {episode.columns[0].column}};
}

}  // namespace

Episodes episodes_in(const Table& table, const TableSample& sample, const Options& options,
                     const Context& context) {
  const TableInfo& info = table.info();
  if (!info.has_times() || !options.uses(Step::episodes)) return {};
  const Progress progress(context, "episodes");
  std::vector<ColumnNumber> columns = count_to<ColumnNumber>(info.described_number());
  std::erase_if(columns,
                [&](ColumnNumber column) { return info.name_of(column) == info.series_column; });
  Episodes episodes =
      find_episodes(table, {sample.rows, sample.details, sample.values}, columns, context);
  progress.finish();
  return episodes;
}

std::vector<bool> in_clear_episodes(const Episodes& episodes) {
  std::vector<bool> clear;
  clear.reserve(episodes.of_outliers.size());
  for (const std::optional<std::size_t> episode : episodes.of_outliers)
    clear.push_back(episode && has_clear_column(episodes.list[*episode]));
  return clear;
}

void add_episodes(Explanation& explanation, Episodes episodes) {
  if (episodes.list.empty()) return;
  Matrix<std::size_t> votes(episodes.list.size(), explanation.groups.size());
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    Outlier& outlier = explanation.outliers[k];
    outlier.episode = episodes.of_outliers[k];
    if (outlier.episode) ++votes(*outlier.episode, outlier.group);
  }
  explanation.episodes = std::move(episodes.list);

  std::vector<std::vector<const Episode*>> of_groups(explanation.groups.size());
  std::vector<std::size_t> held(explanation.groups.size());
  for (std::size_t k = 0; k < explanation.episodes.size(); ++k) {
    Episode& episode = explanation.episodes[k];
    episode.group = position_of_max(votes.row(k));
    if (!has_clear_column(episode)) continue;
    of_groups[episode.group].push_back(&episode);
    held[episode.group] += episode.size;
  }
  if (explanation.options.method != Method::refined) return;
  for (std::size_t k = 0; k < explanation.groups.size(); ++k) {
    Group& group = explanation.groups[k];
    // Where single rows have a good part in a rule, that is the better account.
    if (group.clear == true && 4 * held[k] >= (group.reason.rule ? 3 : 2) * group.size)
      tell_by_episodes(group, of_groups[k], explanation.table);
  }
  for (Outlier& outlier : explanation.outliers) {
    const bool by_rule = explanation.groups[outlier.group].reason.rule.has_value();
    if (outlier.episode && (!by_rule || outlier.reason.columns.empty()))
      tell_by_episode(outlier.reason, explanation.episodes[*outlier.episode]);
  }
}

void add_set_aside_notes(Explanation& explanation, const Table& table, const SetAsideCells& cells,
                         const Context& context) {
  std::vector<RowNumber> outliers;
  std::vector<OpenGroup> groups(explanation.groups.size());
  for (const Outlier& outlier : explanation.outliers) {
    outliers.push_back(outlier.row);
    groups[outlier.group].id = outlier.group + 1;
    groups[outlier.group].rows.push_back(outlier.row);
  }
  std::erase_if(groups, [&](const OpenGroup& group) {
    return group.rows.empty() || group.rows.size() == outliers.size() ||
           has_sharp_rule(explanation.groups[group.id - 1]);
  });
  std::ranges::move(
      set_aside_notes(table, cells, {outliers, groups, !explanation.episodes.empty()}, context),
      std::back_inserter(explanation.table.notes));
}

void add_changes(Explanation& explanation, const Table& table, const Outliers& outliers,
                 const Context& context) {
  // Rows that the detector chose differ by construction.
  if (!explanation.options.contrasts() || !outliers.flags.empty()) return;
  const bool are_few = side_parts * std::ssize(explanation.outliers) < explanation.table.rows;
  std::size_t unexplained = 0;
  for (const Group& group : explanation.groups) {
    const bool is_blunt = group.reason.rule && precision_of(*group.reason.rule) < sharp_share;
    if (group.clear == false || (!are_few && is_blunt)) unexplained += group.size;
  }
  if (unexplained < fewest_compared || 2 * unexplained < explanation.outliers.size()) return;

  Changes changes = compare(table, divide_by(outliers), context).changes;
  std::vector<ColumnChange> clear = changes.columns;
  std::erase_if(clear, [](const ColumnChange& change) { return !change.clear; });
  // A few outliers with a cause of their own move a column too, and they are explained already.
  const auto is_explained = [&](const ColumnChange& change) {
    return std::ranges::any_of(explanation.groups, [&](const Group& group) {
      return group.clear == true && contains(group.reason.columns, change.column);
    });
  };
  if (clear.empty() || (are_few && std::ranges::all_of(clear, is_explained))) return;
  if (Group& group = explanation.groups[0]; group.clear == false) {
    group.reason.text = "no row is odd by itself, but as a whole " + clear[0].text;
    name_columns(group.reason, clear);
  }
  explanation.changes = std::move(changes);
}

}  // namespace lpexplain
