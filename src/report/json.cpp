#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "lpexplain/report.hpp"
#include "report/change_report.hpp"
#include "report/json_text.hpp"
#include "report/wording.hpp"

namespace lpexplain {
namespace {

/// Only a limit on a column or a trend has the key "feature", so that a program which knows no
/// other kind fails, and does not miscount.
Json predicate_json(const TableInfo& table, const Predicate& predicate) {
  using Test = Predicate::Test;
  using Term = Predicate::Term;
  const std::string& name = table.name_of(predicate.column);
  if (predicate.test == Test::missing) return {{"missing", name}};
  if (predicate.test == Test::differs)
    return {{"differ", Json::array({name, table.name_of(predicate.other)})}};
  if (!predicate.has_limit()) {
    Json values = Json::array();
    for (const std::string& value : predicate.values)
      values.push_back(table.is_category(predicate.column) ? Json(value) : Json::parse(value));
    return {{"category", name}, {predicate.test == Test::in ? "in" : "not_in", values}};
  }
  Json entry;
  if (predicate.has_lists()) {
    const bool is_sum = predicate.term == Term::sum;
    Json joined = table.names_of(predicate.joined), opposed = table.names_of(predicate.opposed);
    joined.insert(joined.begin(), name);
    entry = {{is_sum ? "add" : "multiply", joined}, {is_sum ? "subtract" : "divide", opposed}};
  } else if (predicate.term == Term::product || predicate.term == Term::ratio) {
    entry[predicate.term == Term::product ? "product" : "ratio"] =
        Json::array({name, table.name_of(predicate.other)});
  } else {
    entry["feature"] = name;
    if (predicate.term == Term::trend)
      entry["minus"] = {{"slope", predicate.slope}, {"feature", table.name_of(predicate.other)}};
  }
  entry[predicate.test == Test::at_least ? "at_least" : "at_most"] = predicate.limit;
  return entry;
}

Json rule_json(const Explanation& explanation, const std::optional<Rule>& rule) {
  if (!rule) return {};
  Json entry = filter_json(explanation.table, *rule);
  Json clauses = std::move(entry["any_of"]);
  entry.erase("any_of");
  entry.update({{"matches", rule->matches},
                {"ordinary_matches", rule->ordinary_matches},
                {"any_of", std::move(clauses)}});
  return entry;
}

Json group_json(const Explanation& explanation, std::size_t index) {
  const Group& group = explanation.groups[index];
  Json plots = Json::array();
  for (const Plot& plot : group.plots) {
    plots.push_back({{"features", pair_json(explanation.features, plot.features)},
                     {"weight", figure_json(plot.weight)},
                     {"incrimination", figure_json(plot.incrimination)}});
  }
  Json columns = Json::array();
  for (std::size_t k = 0; k < group.reason.changes.size(); ++k) {
    columns.push_back({{"name", explanation.table.name_of(group.reason.columns[k])},
                       {"change", change_name(group.reason.changes[k])}});
  }
  Json entry{{"id", index + 1},
             {"size", group.size},
             {"clear", or_null(group.clear)},
             {"reason", group.reason.text},
             {"reason_kind", reason_kind_name(group.reason.kind)},
             {"columns", columns},
             {"rule", rule_json(explanation, group.reason.rule)},
             {"plots", plots}};
  for (const auto& [value, rows] : group.described) {
    entry["described"].push_back({{"value", value.empty() ? Json() : Json(value)}, {"rows", rows}});
  }
  return entry;
}

/// All but the groups and the outliers.
Json overview_json(const Explanation& explanation) {
  Json incrimination = Json::array();
  for (const double value : explanation.selection.incrimination) {
    incrimination.push_back(figure_json(value));
  }
  const std::string& described = explanation.table.described_column;
  return {{"format", "lpexplain-explanation"},
          {"version", 2},
          {"rows", explanation.table.filled_rows()},
          {"features", explanation.features},
          {"categories", explanation.table.categories},
          {"described_column", described.empty() ? Json() : Json(described)},
          {"skipped_columns", skipped_json(explanation.table)},
          {"notes", notes_json(explanation.table)},
          {"outlier_rule", explanation.outlier_rule},
          {"method", method_name(explanation.options.method)},
          {"scorer", scorer_name(explanation.options.scorer)},
          {"seed", explanation.options.seed},
          {"lambda", explanation.selection.lambda},
          {"judged", explanation.judged},
          {"headline", explanation.headline.empty() ? Json() : Json(explanation.headline)},
          {"headline_rule", rule_json(explanation, explanation.headline_rule)},
          {"incrimination", incrimination},
          {"changes",
           explanation.changes ? changes_json(explanation.table, *explanation.changes) : Json()}};
}

/// A list with one item on each line, so that no tree of all the outliers is ever held.
void add_json_list(std::string& text, std::string_view key, std::size_t size, const auto& item) {
  text.append("  \"").append(key).append("\": [");
  for (std::size_t k = 0; k < size; ++k) {
    text.append(k == 0 ? "\n    " : ",\n    ").append(json_text(item(k)));
  }
  text += size == 0 ? "]" : "\n  ]";
}

}  // namespace

Json filter_json(const TableInfo& table, const Rule& rule) {
  Json clauses = Json::array();
  for (const Clause& clause : rule.clauses) {
    Json& predicates = clauses.emplace_back(Json::array());
    for (const Predicate& predicate : clause)
      predicates.push_back(predicate_json(table, predicate));
  }
  return {{"text", rule.text}, {"pandas", rule.pandas}, {"sql", rule.sql}, {"any_of", clauses}};
}

Json skipped_json(const TableInfo& table) {
  Json skipped = Json::array();
  for (const SkippedColumn& column : table.skipped_columns)
    skipped.push_back({{"name", column.name}, {"reason", column.reason}});
  return skipped;
}

Json outlier_json(const TableInfo& table, std::span<const std::string> features,
                  const Outlier& outlier) {
  Json entry;
  entry["row"] = outlier.row;
  if (!table.id_column.empty()) entry["id"] = outlier.label.id;
  if (const std::optional<double> time = outlier.label.time)
    entry["time"] = table.time_kind == TimeKind::date ? Json(time_text(*time)) : Json(*time);
  entry["group"] = outlier.group + 1;
  if (outlier.episode) entry["episode"] = *outlier.episode + 1;
  entry["best_pair"] = pair_json(features, outlier.best_pair);
  entry["shown_pair"] = pair_json(features, outlier.shown_pair);
  entry["score"] = figure_json(outlier.score);
  entry["rarity"] = figure_json(outlier.rarity);
  entry["clear"] = or_null(outlier.clear);
  entry["columns"] = table.names_of(outlier.reason.columns);
  entry["reason"] = outlier.reason.text;
  entry["reason_kind"] = reason_kind_name(outlier.reason.kind);
  return entry;
}

Json notes_json(const TableInfo& table) {
  Json notes = Json::array();
  for (const Note& note : table.notes) {
    notes.push_back(
        {{"level", note.level == Note::Level::warning ? "warning" : "info"}, {"text", note.text}});
  }
  return notes;
}

std::string to_json(const Explanation& explanation) {
  std::string text = "{\n";
  const Json overview = overview_json(explanation);
  for (const auto& field : overview.items()) {
    text += "  \"" + field.key() + "\": " + json_text(field.value()) + ",\n";
  }
  add_json_list(text, "groups", explanation.groups.size(),
                [&](std::size_t k) { return group_json(explanation, k); });
  text += ",\n";
  if (!explanation.flags.empty()) {
    add_json_list(text, "flags", explanation.flags.size(), [&](std::size_t k) {
      const Flag& flag = explanation.flags[k];
      return Json{{"row", flag.row},
                  {"score", figure_json(flag.score)},
                  {"likely_error", flag.likely_error}};
    });
    text += ",\n";
  }
  add_json_list(text, "episodes", explanation.episodes.size(),
                [&](std::size_t k) { return episode_json(explanation, k); });
  text += ",\n";
  add_json_list(text, "outliers", explanation.outliers.size(), [&](std::size_t k) {
    return outlier_json(explanation.table, explanation.features, explanation.outliers[k]);
  });
  return text += "\n}\n";
}

}  // namespace lpexplain
