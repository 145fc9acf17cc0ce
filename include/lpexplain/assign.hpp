#pragma once

// Yesterday's explanation, applied to today's rows.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/bayes.hpp"
#include "lpexplain/context.hpp"
#include "lpexplain/explanation.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/missing_cells.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct KnownPlot {
  FeaturePair features;
  Matrix<double> members;  ///< Some of the group's rows x the two features. None is missing.
};

/// A group of the explanation, under the same id: its position, plus 1.
struct KnownGroup {
  std::size_t size = 0;
  bool clear = false;
  std::string reason;
  std::vector<KnownPlot> plots;  ///< Those that show a fair part of it, best first.
};

/// What `assign` needs of an explanation. It holds rows of the table that was explained.
struct ExplanationModel {
  std::vector<std::string> features;
  std::uint64_t seed = 0;
  ScoreOptions score;
  /// In random order, x `features`. With the seed, they give the forests and the controls.
  Matrix<double> ordinary_values;
  std::vector<KnownGroup> groups;
  NaiveBayes classifier{
      {{"top_pairs", ColumnKind::tokens}}};  ///< From an outlier's top pairs to its group's id.
  MissingCells missing;                      ///< For whoever reads the new table.
  /// Whether a few trees first choose each row's pairs. `make_model` sets it past 500 features,
  /// unless the explanation was exact.
  bool screens = false;
  /// The names of the explanation's categories. Only they are to be carried over from a new table.
  std::vector<std::string> categories;

  /// At most this share of ordinary rows are called new, by chance. It is stricter than for an
  /// explanation's outliers, as nearly all new rows are ordinary, but few controls limit it.
  [[nodiscard]] double chance_level() const;

  /// The format "lpexplain-model". It loads to the same results.
  [[nodiscard]] std::string to_json() const;
  /// Throws InputError if `json` is damaged, of another format, or from a later release.
  static ExplanationModel from_json(std::string_view json);
};

/// Throws InputError if the explanation had too few ordinary rows for verdicts.
ExplanationModel make_model(const Explanation& explanation, const Context& context = {});

enum class RowStatus : std::uint8_t {
  ordinary,
  known,  ///< Odd in the way of a known group.
  novel,  ///< Odd in a way that no group covers.
};

/// "ordinary", "known" or "new".
std::string_view row_status_name(RowStatus status);

/// A new row, described as an outlier of an explanation is. `clear` is whether it is odd.
/// `shown_pair` is its group's plot, or without a group its `best_pair`. If missing values leave it
/// no pair, it is ordinary and has no `clear`. `reason.columns` count in the model's `features`.
struct Assignment : Outlier {
  RowStatus status = RowStatus::ordinary;  ///< `group` counts only if this is `known`.
  std::optional<double> probability;       ///< Of `group`, among the groups that cover the row.
};

/// Consecutive rows. Valid during the call that it is passed to.
struct AssignedRows {
  std::span<const Assignment> rows;
  const Matrix<double>& values;               ///< `rows` x the model's features.
  std::span<const CategoryCells> categories;  ///< Their cells in each of the table's categories.
};

/// Shows `visit` every row of `table`, in row order, on the calling thread. Memory does not grow
/// with the table, and a row's result does not depend on the other rows.
///
/// Columns are matched by name. Throws InputError if the table lacks one of the model's.
void assign(const ExplanationModel& model, const Table& table,
            const std::function<void(const AssignedRows&)>& visit, const Context& context = {});

/// All rows at once.
std::vector<Assignment> assign(const ExplanationModel& model, const Table& table,
                               const Context& context = {});

}  // namespace lpexplain
