#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/number_text.hpp"
#include "lpexplain/compare_report.hpp"
#include "lpexplain/output.hpp"
#include "model/change/change_text.hpp"
#include "report/assets.hpp"
#include "report/change_charts.hpp"
#include "report/change_report.hpp"
#include "report/page_parts.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t most_changes_printed = 10;
/// With fewer rows on a side, only a very large change is beyond chance.
constexpr RowNumber few_rows = 30;

std::ptrdiff_t changed_count(const Comparison& comparison) {
  return std::ranges::count(comparison.changes.columns, true, &ColumnChange::clear);
}

bool volume_changed(const Comparison& comparison) {
  return comparison.volume && comparison.volume->clear;
}

std::string volume_text(const Volume& volume) {
  const auto text_of = [&](double rate) {
    return rate >= 1000 ? count_text(std::llround(round_to_digits(rate, 3)))
                        : changed_value_text(rate, volume.before, volume.after, false);
  };
  return fmt::format("Rows came {}: {} a day, {} from {}.",
                     volume.after > volume.before ? "faster" : "more slowly", text_of(volume.after),
                     volume.after > volume.before ? "up" : "down", text_of(volume.before));
}

std::string side_phrase(const ComparedSide& side) {
  const std::string sample =
      side.sampled < side.rows ? fmt::format(", of which {} were sampled", count_text(side.sampled))
                               : "";
  return fmt::format("{} ({}{})", side.name, count_text(side.rows, "row"), sample);
}

/// What was compared, and whether anything changed.
std::vector<std::string> comparison_opening(const Comparison& comparison) {
  const std::vector<ColumnChange>& columns = comparison.changes.columns;
  std::vector<std::string> sentences{"Before: " + side_phrase(comparison.before) + ".",
                                     "After: " + side_phrase(comparison.after) + "."};
  if (comparison.volume && comparison.volume->clear)
    sentences.push_back(volume_text(*comparison.volume));
  const std::string all = count_text(std::ssize(columns), "column");
  if (changed_count(comparison) > 0) {
    sentences.push_back(fmt::format("{} of {} changed.", changed_count(comparison), all));
    return sentences;
  }
  sentences.push_back(fmt::format("Nothing {}changed beyond chance{}, in {}.",
                                  volume_changed(comparison) ? "else " : "",
                                  comparison.in_order ? " and the usual ups and downs" : "", all));
  if (std::min(comparison.before.rows, comparison.after.rows) < few_rows)
    sentences.emplace_back("But with so few rows, only a very large change would show.");
  if (!columns.empty() && columns[0].size > 0)
    sentences.push_back(fmt::format("The largest difference is that {}.", columns[0].text));
  return sentences;
}

std::vector<std::string> comparison_details(const Comparison& comparison) {
  std::vector<std::string> details = note_texts(comparison.table, Note::Level::info);
  const std::string skipped = skipped_sentence(comparison.table, 20);
  if (!skipped.empty()) details.insert(details.begin(), skipped);
  return details;
}

Json drawing_json(Drawing drawing) {
  if (drawing.svg.empty()) return {};
  return {{"view_box", fmt::format("0 0 {} {}", canvas::width, drawing.height)},
          {"drawing", std::move(drawing.svg)}};
}

Json change_card(const Comparison& comparison, const ChangeView& view) {
  const TableInfo& table = comparison.table;
  const Changes& changes = comparison.changes;
  Json card{{"title", table.name_of(view.change.column)},
            {"why", view.change.text},
            {"remarks", Json::array()},
            {"rule", nullptr},
            {"figures", Json::array()}};
  if (view.change.measure == Measure::correlation)
    card["title"] = table.name_of(view.change.column) + " and " + table.name_of(view.change.other);
  if (view.group) {
    const ChangedPart& part = changes.groups[*view.group];
    card["title"] = "Where " + part.rule.text;
    card["why"] = part.text;
    card["remarks"].push_back(fmt::format("This part has {}% of the rows",
                                          number_text(round_to_digits(100 * part.share, 2))));
    card["rule"] = {{"pandas", part.rule.pandas}, {"sql", part.rule.sql}};
  } else {
    for (const ChangedPart& part : changes.groups) {
      if (std::ranges::count(part.columns, view.change.column, &ColumnChange::column) > 0)
        card["remarks"].push_back("The change lies where " + part.rule.text);
    }
    for (const MixEffect& mix : changes.mixes) {
      if (mix.column == view.change.column) card["remarks"].push_back(mix.text);
    }
  }
  for (const Json& figure :
       {drawing_json(draw_sides(table, view)), drawing_json(draw_sides_over_time(table, view))}) {
    if (!figure.is_null()) card["figures"].push_back(figure);
  }
  return card;
}

}  // namespace

std::string to_summary(const Comparison& comparison) {
  std::string summary;
  const auto add = [&](std::string_view prefix, const std::vector<std::string>& lines) {
    for (const std::string& line : lines)
      summary.append(prefix).append(terminal_text(line)) += '\n';
  };
  add("Warning: ", note_texts(comparison.table, Note::Level::warning));
  add("", comparison_opening(comparison));
  add("  ", change_lines(comparison.changes, most_changes_printed));
  add("", comparison_details(comparison));
  return summary;
}

std::string to_json(const Comparison& comparison) {
  const auto side_json = [](const ComparedSide& side) {
    return Json{{"name", side.name}, {"rows", side.rows}, {"sampled", side.sampled}};
  };
  Json volume;
  if (const std::optional<Volume>& known = comparison.volume) {
    volume = {{"before", round_to_digits(known->before, 6)},
              {"after", round_to_digits(known->after, 6)},
              {"clear", known->clear}};
  }
  Json all{{"format", "lpexplain-comparison"},
           {"version", 1},
           {"before", side_json(comparison.before)},
           {"after", side_json(comparison.after)},
           {"in_order", comparison.in_order},
           {"changed", changed_count(comparison) > 0 || volume_changed(comparison)},
           {"volume", volume},
           {"skipped_columns", skipped_json(comparison.table)},
           {"notes", notes_json(comparison.table)}};
  all.update(changes_json(comparison.table, comparison.changes));
  return all.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string to_html(const Comparison& comparison, std::string_view title) {
  Json cards = Json::array(), parts = Json::array(), columns = Json::array();
  for (const ChangeView& view : comparison.views)
    (view.group ? parts : cards).push_back(change_card(comparison, view));
  // Where a change lies is the sharper finding, so it comes first.
  parts.insert(parts.end(), cards.begin(), cards.end());
  for (const ColumnChange& change : comparison.changes.columns) {
    columns.push_back({{"name", comparison.table.name_of(change.column)},
                       {"clear", change.clear},
                       {"text", change.text}});
  }
  return fill_template(
      assets::comparison_html,
      {{"title", title},
       {"warnings", note_texts(comparison.table, Note::Level::warning)},
       {"opening", comparison_opening(comparison)},
       {"details", comparison_details(comparison)},
       {"overview", comparison.views.size() > 1
                        ? Json{{"lines", change_lines(comparison.changes, most_changes_printed)}}
                        : Json()},
       {"cards", std::move(parts)},
       {"columns", std::move(columns)}});
}

}  // namespace lpexplain
