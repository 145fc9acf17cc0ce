#include "lpexplain/saved.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lpexplain/error.hpp"
#include "model/row_forest.hpp"
#include "persist/fields.hpp"

namespace lpexplain {

template <class T>
void to_json(nlohmann::json& json, const Matrix<T>& matrix) {
  json = {matrix.rows(), matrix.columns(), to_blob(matrix.cells())};
}

template <class T>
void from_json(const nlohmann::json& json, Matrix<T>& matrix) {
  const std::vector<T> cells = from_blob<T>(json.at(2));
  const std::size_t rows = json.at(0), columns = json.at(1);
  if (cells.size() != rows * columns) throw InputError("a saved matrix lacks some of its cells");
  matrix = Matrix<T>(rows, columns);
  std::ranges::copy(cells, matrix.cells().begin());
}

// Enumerators are saved by number, so new ones go last.
LPX_FIELDS(SkippedColumn, name, reason)
LPX_FIELDS(Note, level, text)
LPX_FIELDS(TableInfo, rows, features, skipped_columns, id_column, time_column, notes)
LPX_FIELDS(RowLabel, id, line, time)
LPX_FIELDS(ScoreOptions, trees, sample, top_pairs)
LPX_FIELDS(EmbedOptions, dimensions, walks, walk_length, window, negatives, steps, p, q)
LPX_FIELDS(MatchOptions, phi, exact)
LPX_FIELDS(GroupOptions, count, most)
LPX_FIELDS(SelectOptions, plots, lambda, theta)
LPX_FIELDS(Options, method, scorer, without, seed, score, embed, match, groups, select,
           other_lambdas, keep_arrays)
LPX_FIELDS(Rule, clauses, matches, ordinary_matches, text, pandas, sql)
LPX_FIELDS(GroupReason, kind, text, rule)
LPX_FIELDS(RowReason, kind, text)
LPX_FIELDS(FeaturePair, first, second)
LPX_FIELDS(Plot, features, weight, incrimination)
LPX_FIELDS(Group, size, clear, plots, reason)
LPX_FIELDS(Outlier, row, label, group, best_pair, shown_pair, score, rarity, clear, reason)
LPX_FIELDS(Selection, lambda, pairs, weights, plots, incrimination)
LPX_FIELDS(StageArrays, scores, top_pairs, vectors, similarity, matched, weights, pairs)
LPX_FIELDS(Explanation, table, outlier_rule, options, features, feature_columns, judged, groups,
           outliers, outlier_values, ordinary_values, ordinary_rows, headline, headline_rule,
           selection, alternatives, global_plots, global_incrimination, arrays)
LPX_FIELDS(EdgeRow, row, first, second)
LPX_FIELDS(SavedExplanation, explanation, edge)

LPX_FIELDS(ColumnScale, column, half_centre, half_spread)
LPX_FIELDS(Split, feature, cut, left_share, left_depth, right_depth, slot, left_slot, right_slot)
LPX_FIELDS(DetectorForest, scales, splits, exponent)

namespace {

constexpr int saved_version = 1;
constexpr std::string_view explanation_format = "lpexplain-saved-explanation";
constexpr std::string_view detector_format = "lpexplain-saved-detector";

std::string save_as(std::string_view format, nlohmann::json fields) {
  fields["format"] = format;
  fields["version"] = saved_version;
  return to_cbor(fields);
}

template <class T>
T load_as(std::string_view format, std::string_view bytes) {
  try {
    const nlohmann::json json = nlohmann::json::from_cbor(bytes);
    if (json.at("format") != format) throw InputError(fmt::format("this is no {}", format));
    if (const int version = json.at("version"); version > saved_version) {
      throw InputError(fmt::format(
          "this {} has version {}, from a later release: upgrade lpexplain", format, version));
    }
    return json.get<T>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("this {} is damaged ({})", format, error.what()));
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
