#include "report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/number_text.hpp"

namespace lpexplain {

std::string first_few(std::span<const std::string> items, std::size_t most) {
  std::string text = fmt::to_string(fmt::join(items.first(std::min(most, items.size())), ", "));
  if (items.size() > most)
    text += fmt::format(" and {} more", count_text(std::ssize(items) - most));
  return text;
}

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
  std::vector<std::string> sentences, skipped;
  if (!explanation.outliers.empty()) {
    sentences.push_back(count_text(std::ssize(explanation.features), "column") + " searched.");
  }
  if (const std::vector<std::string>& names = explanation.table.categories; !names.empty()) {
    sentences.push_back(fmt::format("Categories: {}.", first_few(names, most)));
  }
  for (const auto& [name, reason] : explanation.table.skipped_columns) {
    skipped.push_back(fmt::format("{} ({})", name, reason));
  }
  if (!skipped.empty()) sentences.push_back(fmt::format("Skipped: {}.", first_few(skipped, most)));
  return fmt::to_string(fmt::join(sentences, " "));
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

std::string row_phrase(const TableInfo& table, const Outlier& outlier) {
  if (!outlier.label.id.empty()) {
    return fmt::format("row {} ({} {})", outlier.row, table.id_column, outlier.label.id);
  }
  if (outlier.label.line) return fmt::format("row {} (line {})", outlier.row, *outlier.label.line);
  return fmt::format("row {}", outlier.row);
}

}  // namespace lpexplain
