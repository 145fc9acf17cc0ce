#include "report/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.hpp"

namespace lpexplain {

std::string outliers_sentence(const Explanation& explanation) {
  const std::string rows = count_text(explanation.table.rows, "row");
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
    return fmt::format("{}, but nothing stands out: no plot shows {} convincingly.", groups,
                       all == 1 ? "it" : "any of them");
  }
  if (clear == all) {
    return fmt::format("{}, {} stands out clearly.", groups, all == 1 ? "which" : "and each");
  }
  return fmt::format("{}, of which {} {} out clearly.", groups, clear,
                     clear == 1 ? "stands" : "stand");
}

std::string columns_sentence(const Explanation& explanation, std::size_t most) {
  const std::vector<SkippedColumn>& skipped = explanation.table.skipped_columns;
  std::string text;
  if (!explanation.outliers.empty()) {
    text = count_text(std::ssize(explanation.features), "column") + " searched.";
  }
  if (skipped.empty()) return text;
  text += text.empty() ? "Skipped: " : " Skipped: ";
  for (std::size_t k = 0; k < std::min(most, skipped.size()); ++k) {
    text += fmt::format("{}{} ({})", k == 0 ? "" : ", ", skipped[k].name, skipped[k].reason);
  }
  if (skipped.size() > most) text += fmt::format(" and {} more", skipped.size() - most);
  return text + ".";
}

std::string pair_phrase(const TableInfo& table, ColumnPair pair) {
  return fmt::format("{} against {}", table.name_of(pair.second), table.name_of(pair.first));
}

std::string row_phrase(const TableInfo& table, const Outlier& outlier) {
  if (!outlier.label.id.empty()) {
    return fmt::format("row {} ({} {})", outlier.row, table.id_column, outlier.label.id);
  }
  if (outlier.label.line) return fmt::format("row {} (line {})", outlier.row, *outlier.label.line);
  return fmt::format("row {}", outlier.row);
}

}  // namespace lpexplain
