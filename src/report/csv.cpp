#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "lpexplain/output.hpp"
#include "lpexplain/report.hpp"
#include "report/csv_header.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

std::vector<std::string> fixed_names(const TableInfo& table) {
  std::vector<std::string> names = {"row"};
  if (!table.id_column.empty()) names.emplace_back("id");
  if (!table.time_column.empty()) names.emplace_back("time");
  names.insert(names.end(), {"line", "group", "clear", "reason", "group_reason", "feature_x",
                             "feature_y", "score", "rarity"});
  return names;
}

/// Excel reads a CSV file in a local code page, where these signs would come out garbled.
std::string with_ascii_signs(std::string text) {
  for (const auto& [sign, ascii] : {std::pair<std::string_view, std::string_view>("≥", ">="),
                                    {"≤", "<="},
                                    {"−", "-"},
                                    {"×", "*"}}) {
    for (std::size_t at = 0; (at = text.find(sign, at)) != std::string::npos;) {
      text.replace(at, sign.size(), ascii);
    }
  }
  return text;
}

}  // namespace

std::string csv_header(std::vector<std::string> names, const std::vector<std::string>& features) {
  const auto holds = [](const std::vector<std::string>& list, const std::string& name) {
    return std::ranges::find(list, name) != list.end();
  };
  for (const std::string& feature : features) {
    std::string name = feature;
    while (holds(names, name) || (name != feature && holds(features, name))) name += "_input";
    names.push_back(name);
  }
  std::ranges::transform(names, names.begin(), csv_field);
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string to_csv(const Explanation& explanation) {
  std::vector<std::string> group_reasons;
  group_reasons.reserve(explanation.groups.size());
  for (const Group& group : explanation.groups) {
    group_reasons.push_back(csv_field(with_ascii_signs(group.reason.text)));
  }

  std::string csv = csv_header(fixed_names(explanation.table), explanation.table.features);
  const auto add = [&](std::string_view field) { csv.append(",").append(field); };
  const auto add_figure = [&](std::optional<double> value) {
    add(value ? fmt::format("{:.6g}", *value) : "");
  };
  for (std::size_t k = 0; k < explanation.outliers.size(); ++k) {
    const Outlier& outlier = explanation.outliers[k];
    const RowLabel& label = outlier.label;
    csv += fmt::to_string(outlier.row);
    if (!explanation.table.id_column.empty()) add(csv_field(label.id));
    if (!explanation.table.time_column.empty()) add(label.time ? time_text(*label.time) : "");
    add(label.line ? fmt::to_string(*label.line) : "");
    add(fmt::to_string(outlier.group + 1));
    add(outlier.clear ? fmt::to_string(*outlier.clear) : "");
    add(csv_field(outlier.reason.text));
    add(group_reasons[outlier.group]);
    add(outlier.shown_pair ? csv_field(explanation.features[outlier.shown_pair->first]) : "");
    add(outlier.shown_pair ? csv_field(explanation.features[outlier.shown_pair->second]) : "");
    add_figure(outlier.score);
    add_figure(outlier.rarity);
    for (const double value : explanation.outlier_values.row(k)) {
      add(std::isnan(value) ? "" : fmt::to_string(value));
    }
    csv += '\n';
  }
  return csv;
}

}  // namespace lpexplain
