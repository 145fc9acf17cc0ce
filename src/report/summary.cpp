#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/change_report.hpp"
#include "report/oddest_rows.hpp"
#include "report/plot_data.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t few_outliers = 10;
constexpr std::size_t most_skipped_named = 20;
constexpr std::size_t most_changes_named = 4;
constexpr std::size_t most_findings_listed = 8;

void add_line(std::string& summary, std::string_view line) {
  if (!line.empty()) summary += terminal_text(line) + '\n';
}

void add_notes(std::string& summary, const TableInfo& table, Note::Level level,
               std::string_view prefix) {
  for (const std::string& text : note_texts(table, level))
    add_line(summary, fmt::format("{}{}", prefix, text));
}

void add_group(std::string& summary, const PlotData& data, const Section& group, bool all_rows,
               bool all_plots) {
  summary += '\n';
  add_line(summary, fmt::format("{}: {}", group.title, count_text(std::ssize(group.rows), "row")));
  const auto [lead, stated, counts] = cut_reason(group.cause);
  add_line(summary, fmt::format("  Why:   {}{}", lead, stated.empty() ? "" : ":"));
  if (!stated.empty()) add_line(summary, fmt::format("         {}{}", stated, counts));
  if (const std::string changes = changes_phrase(data, group, most_changes_named); !changes.empty())
    add_line(summary, "  Signs: " + changes);
  if (!group.when.empty()) add_line(summary, "  When:  " + group.when);
  std::string plots;
  for (const ColumnPair& pair : group.plots) {
    // The other plots hold a column that has no part in the cause, or lack one that has.
    if (!all_plots && !contains(group.cause_views, PictureView::of(pair))) continue;
    plots += (plots.empty() ? "  Plots: " : "; ") + pair_phrase(data.table, pair);
  }
  add_line(summary, plots);
  if (!group.described.empty())
    add_line(summary, "  " + described_phrase(data.table, group.described));

  const auto add_row = [&](std::string_view prefix, std::size_t position) {
    const Outlier& outlier = data.rows[position].outlier;
    add_line(summary, fmt::format("  {}{}: {}", prefix, row_phrase(data.table, outlier),
                                  outlier.reason.text));
  };
  if (all_rows) {
    for (const std::size_t position : group.rows) add_row("", position);
  } else if (group.has_example()) {
    add_row("E.g.   ", typical_member(data, group));
  }
}

void add_oddest(std::string& summary, const Explanation& explanation) {
  const std::vector<OddestRows> lists = oddest_rows(explanation);
  for (const auto& [title, positions, rest] : lists) {
    summary += '\n';
    add_line(summary, title);
    for (const std::size_t position : positions) {
      const Outlier& outlier = explanation.outliers[position];
      add_line(summary, fmt::format("  {}: {}", row_phrase(explanation.table, outlier),
                                    outlier.reason.text));
    }
    if (!rest.empty()) add_line(summary, "  " + rest);
  }
  if (!lists.empty()) summary += '\n';
}

}  // namespace

std::string to_summary(const Explanation& explanation, const SummaryOptions& options) {
  std::string summary;
  add_notes(summary, explanation.table, Note::Level::warning, "Warning: ");
  add_line(summary, outliers_sentence(explanation));
  add_line(summary, episodes_sentence(explanation));
  add_line(summary, columns_sentence(explanation, most_skipped_named));
  add_notes(summary, explanation.table, Note::Level::info, "Note: ");
  add_oddest(summary, explanation);
  add_line(summary, groups_sentence(explanation));
  add_line(summary, unexplained_sentence(explanation));
  if (!explanation.headline.empty()) add_line(summary, explanation.headline + ".");
  if (explanation.changes) {
    add_line(summary, as_a_whole_lead);
    for (const std::string& line : change_lines(*explanation.changes, most_findings_listed))
      add_line(summary, "  " + line);
  }
  if (!explanation.episodes.empty()) summary += '\n';
  for (const std::string& line : episode_lines(
           explanation, options.all_rows ? explanation.episodes.size() : most_findings_listed))
    add_line(summary, line);

  const bool all_rows = options.all_rows ||
                        (explanation.flags.empty() && explanation.outliers.size() <= few_outliers);
  const PlotData data = PlotData::of(explanation);
  // Plots are all that the published methods give, and all there is without verdicts.
  const bool all_plots = !explanation.judged || explanation.options.method == Method::paper ||
                         explanation.options.method == Method::lookout;
  for (const Section& group : data.sections) add_group(summary, data, group, all_rows, all_plots);
  return summary;
}

}  // namespace lpexplain
