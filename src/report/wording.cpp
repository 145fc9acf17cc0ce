#include "report/wording.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <tuple>

#include "base/number_text.hpp"
#include "data/predicate.hpp"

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

std::string pair_phrase(const Explanation& explanation, FeaturePair pair) {
  return fmt::format("{} against {}", explanation.features[pair.second],
                     explanation.features[pair.first]);
}

std::string row_phrase(const Explanation& explanation, const Outlier& outlier) {
  if (!outlier.label.id.empty()) {
    return fmt::format("row {} ({} {})", outlier.row, explanation.table.id_column,
                       outlier.label.id);
  }
  if (outlier.label.line) return fmt::format("row {} (line {})", outlier.row, *outlier.label.line);
  return fmt::format("row {}", outlier.row);
}

std::string time_text(double seconds) {
  const auto whole = static_cast<std::time_t>(std::floor(seconds));
  const std::tm time = fmt::gmtime(whole);
  return whole % 86400 == 0 ? fmt::format("{:%Y-%m-%d}", time)
                            : fmt::format("{:%Y-%m-%d %H:%M:%S}", time);
}

std::size_t typical_member(const Explanation& explanation, const Group& group,
                           std::vector<std::size_t> members) {
  const std::vector<Outlier>& outliers = explanation.outliers;
  const auto prefer = [&](const auto& wanted) {
    if (std::ranges::any_of(members, wanted)) std::erase_if(members, std::not_fn(wanted));
  };
  const FeaturePair pair = group.plots[0].features;
  prefer([&](std::size_t k) { return outliers[k].clear == true; });
  prefer([&](std::size_t k) { return outliers[k].shown_pair == pair; });
  if (const std::optional<Rule>& rule = group.reason.rule) {
    FeatureColumns row = {.rows = 1};
    row.values.resize(explanation.features.size());
    prefer([&](std::size_t k) {
      for (std::size_t feature = 0; feature < row.values.size(); ++feature) {
        row.values[feature] = {&explanation.outlier_values(k, explanation.feature_columns[feature]),
                               1};
      }
      return count_matches(rule->clauses, row) == 1;
    });
    const std::string about = explanation.features[rule->clauses[0][0].feature] + " is ";
    prefer([&](std::size_t k) { return outliers[k].reason.text.find(about) != std::string::npos; });
  }
  prefer([&](std::size_t k) { return outliers[k].reason.kind == group.reason.kind; });

  const auto middle = members.begin() + std::ssize(members) / 2;
  std::ranges::nth_element(members, middle, {},
                           [&](std::size_t k) { return std::tuple(outliers[k].score, k); });
  return *middle;
}

}  // namespace lpexplain
