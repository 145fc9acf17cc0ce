#include <fmt/core.h>

#include <string>
#include <vector>

#include "base/number_text.hpp"
#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/wording.hpp"
#include "tasks/explain/members.hpp"

namespace lpexplain {
namespace {

constexpr std::size_t few_outliers = 10;
constexpr std::size_t most_skipped_named = 20;

void add_line(std::string& summary, std::string_view line) {
  if (!line.empty()) summary += terminal_text(line) + '\n';
}

void add_notes(std::string& summary, const TableInfo& table, Note::Level level,
               std::string_view prefix) {
  for (const Note& note : table.notes) {
    if (note.level == level) add_line(summary, fmt::format("{}{}", prefix, note.text));
  }
}

void add_group(std::string& summary, const Explanation& explanation, std::size_t index,
               const std::vector<std::size_t>& members, bool all_rows) {
  const Group& group = explanation.groups[index];
  summary += '\n';
  add_line(summary, fmt::format("Group {}: {}", index + 1, count_text(std::ssize(members), "row")));
  add_line(summary, "  Why:   " + group.reason.text);
  std::string plots;
  for (const Plot& plot : group.plots) {
    plots += (plots.empty() ? "  Plots: " : "; ") + pair_phrase(explanation, plot.features);
  }
  add_line(summary, plots);

  const auto add_row = [&](std::string_view prefix, const Outlier& outlier) {
    add_line(summary, fmt::format("  {}{}: {}", prefix, row_phrase(explanation, outlier),
                                  outlier.reason.text));
  };
  if (all_rows) {
    for (const std::size_t k : members) add_row("", explanation.outliers[k]);
  } else if (group.clear.value_or(false) && !group.plots.empty() && !members.empty()) {
    add_row("E.g.   ", explanation.outliers[typical_member(explanation, group, members)]);
  }
}

}  // namespace

std::string to_summary(const Explanation& explanation, const SummaryOptions& options) {
  std::string summary;
  add_notes(summary, explanation.table, Note::Level::warning, "Warning: ");
  add_line(summary, outliers_sentence(explanation));
  add_line(summary, columns_sentence(explanation, most_skipped_named));
  add_notes(summary, explanation.table, Note::Level::info, "Note: ");
  add_line(summary, groups_sentence(explanation));
  if (!explanation.headline.empty()) add_line(summary, explanation.headline + ".");

  const bool all_rows = options.all_rows || explanation.outliers.size() <= few_outliers;
  const auto members = members_by_group(explanation);
  for (std::size_t index = 0; index < members.size(); ++index) {
    add_group(summary, explanation, index, members[index], all_rows);
  }
  return summary;
}

}  // namespace lpexplain
