#include "report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/number_text.hpp"
#include "data/predicate.hpp"
#include "lpexplain/detect.hpp"
#include "report/shares.hpp"

namespace lpexplain {
namespace {

std::string change_phrase(const PlotData& data, const Section& section, ColumnNumber column) {
  const std::string& name = data.table.name_of(column);
  const Change change = change_in(section.cause, column);
  if (!holds_codes(data, column)) {
    if (change == Change::high) return name + " is high";
    if (change == Change::low) return name + " is low";
    if (change == Change::high_and_low) return name + " is high or low";
  }
  if (change == Change::steady) return name + " hardly varies";
  if (change == Change::missing) return name + " is missing";
  if (change == Change::combination) return name + " (in combination)";
  const Picture::Bar value = telling_values(data, section, column, Scope(data, section, {}));
  if (value.members < 0.6) return name + " has other values";
  return fmt::format("{} is {}{}", name, value.members < 1 ? "mostly " : "",
                     shorten_text(value.label, 40));
}

std::string listed_with_and(std::span<const std::string> items, std::size_t most) {
  if (items.size() < 2 || items.size() > most) return first_few(items, most);
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

}  // namespace

CutReason cut_reason(const Cause& cause) {
  const std::string_view text = cause.text;
  if (!cause.rule) return {text};
  for (const std::string_view stated : {std::string_view(cause.rule->text), {"this holds"}}) {
    const std::size_t at = text.rfind(fmt::format(": {}", stated));
    if (at != std::string_view::npos)
      return {text.substr(0, at), stated, text.substr(at + 2 + stated.size())};
  }
  return {text};
}

std::string first_few(std::span<const std::string> items, std::size_t most) {
  std::string text = fmt::to_string(fmt::join(items.first(std::min(most, items.size())), ", "));
  if (items.size() > most)
    text += fmt::format(" and {} more", count_text(std::ssize(items) - most));
  return text;
}

std::string outliers_sentence(const Explanation& explanation) {
  const std::string rows = count_text(explanation.table.filled_rows(), "row");
  if (explanation.outlier_rule == odder_than_chance) {
    const auto count = std::ssize(explanation.outliers);
    return count == 0 ? fmt::format("Nothing stands out among {}.", rows)
                      : fmt::format("{} of {} {} odder than chance allows.", count_text(count),
                                    rows, count == 1 ? "is" : "are");
  }
  if (explanation.outliers.empty()) {
    return fmt::format("No outliers among {}: none was chosen by {}.", rows,
                       explanation.outlier_rule);
  }
  return fmt::format("{} among {}, chosen by {}.",
                     count_text(std::ssize(explanation.outliers), "outlier"), rows,
                     explanation.outlier_rule);
}

std::string groups_sentence(const Explanation& explanation) {
  const auto all = std::ssize(explanation.groups);
  if (all == 0) return "There is nothing to explain.";
  const std::string groups = count_text(all, "group");
  if (!explanation.judged) {
    return fmt::format("{}, but too few ordinary rows to judge whether anything stands out.",
                       groups);
  }
  const auto clear = std::ranges::count_if(
      explanation.groups, [](const Group& group) { return group.clear.value_or(false); });
  if (clear == 0) {
    return groups + (explanation.changes ? ", but no row stands out by itself."
                                         : ", but nothing stands out.");
  }
  if (clear == all) {
    return fmt::format("{}, {} stands out clearly.", groups, all == 1 ? "which" : "and each");
  }
  return fmt::format("{}, of which {} {} out clearly.", groups, clear,
                     clear == 1 ? "stands" : "stand");
}

std::string unexplained_sentence(const Explanation& explanation) {
  std::int64_t unexplained = 0, lone = 0;
  for (const Outlier& outlier : explanation.outliers) {
    if (explanation.groups[outlier.group].clear == false)
      ++(outlier.clear == true ? lone : unexplained);
  }
  const auto all = std::ssize(explanation.outliers);
  std::vector<std::string> sentences;
  // What sets them apart as a whole is told next.
  if (unexplained > 0 && (!explanation.changes || unexplained + lone < all)) {
    const std::string which =
        unexplained < all ? fmt::format("{} of the {} outliers ({})", count_text(unexplained),
                                        count_text(all), percent_text(unexplained, all))
        : all == 1        ? "the outlier"
                          : fmt::format("any of the {} outliers", count_text(all));
    sentences.push_back(fmt::format(
        "{} explains {}.", explanation.changes ? "No rule" : "Nothing in these columns", which));
  }
  if (lone > 0) {
    sentences.push_back(fmt::format("Outside the clear groups, {} out singly.",
                                    count_text(lone, "row") + (lone == 1 ? " stands" : " stand")));
  }
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string changes_phrase(const PlotData& data, const Section& section, std::size_t most) {
  const std::vector<ColumnNumber>& columns = section.cause.columns;
  const std::optional<Rule>& rule = section.cause.rule;
  const bool rule_says_all = rule && columns_in(rule->clauses).size() >= columns.size();
  if (section.clear != true || columns.size() < 2 || rule_says_all) return {};
  const bool together = std::ranges::all_of(columns, [&](ColumnNumber column) {
    return change_in(section.cause, column) == Change::combination;
  });
  std::vector<std::string> phrases(columns.size());
  for (std::size_t k = 0; k < std::min(most, columns.size()); ++k)
    phrases[k] =
        together ? data.table.name_of(columns[k]) : change_phrase(data, section, columns[k]);
  return first_few(phrases, most) + (together ? ", only in combination" : "");
}

std::string columns_sentence(const Explanation& explanation, std::size_t most) {
  std::vector<std::string> sentences;
  const std::vector<std::string>& categories = explanation.table.categories;
  const bool with_categories =
      !explanation.outliers.empty() && explanation.options.contrasts() && !categories.empty();
  if (!explanation.outliers.empty()) {
    std::string searched = count_text(std::ssize(explanation.features) +
                                          (with_categories ? std::ssize(categories) : 0),
                                      "column") +
                           " searched";
    if (with_categories) {
      searched += fmt::format(", with {} as {}", listed_with_and(categories, most),
                              categories.size() == 1 ? "a category" : "categories");
    }
    sentences.push_back(searched + ".");
  }
  if (!with_categories && !categories.empty()) {
    sentences.push_back(fmt::format("Categories: {}.", first_few(categories, most)));
  }
  sentences.push_back(skipped_sentence(explanation.table, most));
  std::erase(sentences, "");
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string skipped_sentence(const TableInfo& table, std::size_t most) {
  std::vector<std::string> skipped;
  skipped.reserve(table.skipped_columns.size());
  for (const auto& [name, reason] : table.skipped_columns)
    skipped.push_back(fmt::format("{} ({})", name, reason));
  return skipped.empty() ? "" : fmt::format("Skipped: {}.", first_few(skipped, most));
}

std::vector<std::string> note_texts(const TableInfo& table, Note::Level level) {
  std::vector<std::string> texts;
  for (const Note& note : table.notes) {
    if (note.level == level) texts.push_back(note.text);
  }
  return texts;
}

std::string row_time_text(const TableInfo& table, std::optional<double> time) {
  if (!time) return {};
  return table.time_kind == TimeKind::date ? time_text(*time) : number_text(*time);
}

std::string described_phrase(const TableInfo& table, std::span<const ValueCount> counts) {
  constexpr std::size_t most_values = 6;
  if (counts.empty()) return {};
  std::vector<std::string> items;
  for (const auto& [value, rows] : counts) {
    items.push_back(fmt::format("{} ({})", value.empty() ? "missing" : value,
                                count_text(static_cast<std::int64_t>(rows))));
  }
  return fmt::format("By {}: {}", table.described_column, first_few(items, most_values));
}

std::string pair_phrase(const TableInfo& table, ColumnPair pair) {
  return fmt::format("{} against {}", table.name_of(pair.second), table.name_of(pair.first));
}

std::string view_phrase(const TableInfo& table, const PictureView& view) {
  if (view.kind == Picture::Kind::scatter) return pair_phrase(table, view.pair());
  if (view.kind == Picture::Kind::profile) return "the columns that set it apart";
  return view.name(table) + " in the group and in the ordinary rows";
}

std::string row_phrase(const TableInfo& table, const Outlier& outlier) {
  if (!outlier.label.id.empty()) {
    return fmt::format("row {} ({} {})", outlier.row, table.id_column, outlier.label.id);
  }
  if (!outlier.label.line) return fmt::format("row {}", outlier.row);
  const auto next = std::ranges::upper_bound(table.files, outlier.row, {}, &TableFile::first_row);
  return fmt::format("row {} (line {}{})", outlier.row, *outlier.label.line,
                     next == table.files.begin() ? "" : " of " + next[-1].name);
}

}  // namespace lpexplain
