#include "lpexplain/saved.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/damage.hpp"
#include "data/predicate.hpp"
#include "lpexplain/error.hpp"
#include "model/row_forest.hpp"
#include "persist/fields.hpp"
#include "persist/formats.hpp"

namespace lpexplain {

// Enumerators are saved by number, so new ones go last.
LPX_FIELDS(SkippedColumn, name, reason)
LPX_FIELDS(Note, level, text)
LPX_FIELDS(MissingCode, value, real_in)
LPX_FIELDS(TableFile, name, path, first_row)
LPX_FIELDS(TableInfo, rows, features, skipped_columns, id_column, time_column, notes, categories,
           described_column, files, series_column, time_kind, times_rise, missing_codes, empty_rows,
           date_features)
LPX_FIELDS(RowLabel, id, line, time)
LPX_FIELDS(ScoreOptions, trees, sample, top_pairs)
LPX_FIELDS(EmbedOptions, dimensions, walks, walk_length, window, negatives, steps, p, q)
LPX_FIELDS(MatchOptions, phi, exact)
LPX_FIELDS(GroupOptions, count, most)
LPX_FIELDS(SelectOptions, plots, lambda, theta)
LPX_FIELDS(Options, method, scorer, without, seed, score, embed, match, groups, select,
           other_lambdas, keep_arrays, detector)
LPX_FIELDS(Rule, clauses, matches, ordinary_matches, text, pandas, sql)
LPX_FIELDS(Cause, kind, text, rule, columns, changes)
LPX_FIELDS(Flag, row, score, by_chance, likely_error, reason)
LPX_FIELDS(FeaturePair, first, second)
LPX_FIELDS(Plot, features, weight, incrimination)
LPX_FIELDS(ValueCount, value, rows)
LPX_FIELDS(CategoryCells, values, codes)
LPX_FIELDS(Group, size, clear, plots, reason, described)
LPX_FIELDS(Outlier, row, label, group, best_pair, shown_pair, score, rarity, clear, reason, episode)
LPX_FIELDS(ColumnChange, column, change, clear, size, measure, before, after, value, limit, other,
           text)
LPX_FIELDS(TracePoint, time, low, middle, high)
LPX_FIELDS(Trace, column, is_share, points)
LPX_FIELDS(Episode, first_row, last_row, start, end, series, size, rows, group, columns, traces)
LPX_FIELDS(ChangedPart, rule, share, columns, text)
LPX_FIELDS(MixEffect, column, category, before, after, after_at_old_mix, changed_within, text)
LPX_FIELDS(Changes, columns, groups, mixes)
LPX_FIELDS(Selection, lambda, pairs, weights, plots, incrimination)
LPX_FIELDS(StageArrays, scores, top_pairs, vectors, similarity, matched, weights, pairs)
LPX_FIELDS(Explanation, table, outlier_rule, options, features, feature_columns, judged, groups,
           outliers, outlier_values, outlier_categories, ordinary_values, ordinary_categories,
           ordinary_rows, headline, headline_rule, selection, alternatives, global_plots,
           global_incrimination, arrays, flags, episodes, changes)
LPX_FIELDS(EdgeRow, row, first, second)
LPX_FIELDS(SavedExplanation, explanation, edge)

LPX_FIELDS(ColumnScale, column, half_centre, half_spread)
LPX_FIELDS(Split, feature, cut, left_share, left_depth, right_depth, slot, left_slot, right_slot)
LPX_FIELDS(DetectorForest, scales, splits, exponent)

namespace {

std::string save_as(const SavedFormat& format, nlohmann::json fields) {
  fields["format"] = format.name;
  fields["version"] = format.version;
  return to_cbor(fields);
}

/// Version 1 had thresholds only, which counted among the features that were searched.
void upgrade_rule(nlohmann::json& rule, const std::vector<ColumnNumber>& searched) {
  if (rule.is_null()) return;
  for (nlohmann::json& clause : rule.at("clauses")) {
    for (nlohmann::json& saved : clause) {
      Predicate predicate{
          .column = searched.at(saved.at("feature")),
          .test = saved.at("at_least") ? Predicate::Test::at_least : Predicate::Test::at_most,
          .limit = saved.at("limit"),
          .slope = saved.at("slope")};
      if (predicate.slope != 0) {
        predicate.term = Predicate::Term::trend;
        predicate.other = searched.at(saved.at("other"));
      }
      saved = predicate;
    }
  }
}

std::vector<ColumnNumber> columns_of_pair(const nlohmann::json& pair,
                                          const std::vector<ColumnNumber>& searched) {
  if (pair.is_null()) return {};
  return {searched.at(pair.at("first")), searched.at(pair.at("second"))};
}

/// Version 1 named the columns of a row's cause in its words alone.
std::vector<ColumnNumber> columns_of_row(const nlohmann::json& row,
                                         const std::vector<ColumnNumber>& searched,
                                         const std::vector<std::string>& names) {
  const Cause cause = row.at("reason");
  const auto is_named_after = [&](const std::string& words, ColumnNumber column) {
    return cause.text.find(words + names.at(column) + " is ") != std::string::npos;
  };
  std::vector<ColumnNumber> columns;
  for (const ColumnNumber column : columns_of_pair(row.at("shown_pair"), searched)) {
    if (cause.kind == ReasonKind::one_column ? is_named_after("alone: ", column)
                                             : row.at("clear") == true) {
      columns.push_back(column);
    }
  }
  for (const ColumnNumber column : columns_of_pair(row.at("best_pair"), searched)) {
    if (is_named_after("; besides, ", column)) columns.push_back(column);
  }
  return columns;
}

void upgrade_explanation(nlohmann::json& explanation) {
  const std::vector<ColumnNumber> searched = explanation.at("feature_columns");
  upgrade_rule(explanation.at("headline_rule"), searched);
  for (nlohmann::json& group : explanation.at("groups")) {
    nlohmann::json& cause = group.at("reason");
    upgrade_rule(cause.at("rule"), searched);
    if (!cause["rule"].is_null()) {
      cause["columns"] = columns_in(cause["rule"].get<Rule>().clauses);
    } else if (group.at("clear") == true) {
      cause["columns"] = columns_of_pair(group.at("plots").at(0).at("features"), searched);
    }
  }
  const std::vector<std::string> names = explanation.at("table").at("features");
  for (nlohmann::json& row : explanation.at("outliers")) {
    row["reason"]["columns"] = columns_of_row(row, searched, names);
  }
}

template <class T>
T load_as(const SavedFormat& format, std::string_view bytes) {
  try {
    nlohmann::json json = nlohmann::json::from_cbor(bytes);
    require_readable(format, json.at("format").get<std::string>(), json.at("version"));
    if (json["version"] == 1 && json.contains("explanation"))
      upgrade_explanation(json["explanation"]);
    return json.get<T>();
  } catch (const nlohmann::json::exception& error) {
    refuse_model(error.what());
  }
}

}  // namespace

std::string save_explanation(const Explanation& explanation, const SparseEdge& edge) {
  return save_as(explanation_format, {{"explanation", explanation}, {"edge", edge}});
}

SavedExplanation load_explanation(std::string_view bytes) {
  return load_as<SavedExplanation>(explanation_format, bytes);
}

std::string save_detector(const Detector& detector) { return save_as(detector_format, *detector); }

Detector load_detector(std::string_view bytes) {
  return std::make_shared<DetectorForest>(load_as<DetectorForest>(detector_format, bytes));
}

}  // namespace lpexplain
