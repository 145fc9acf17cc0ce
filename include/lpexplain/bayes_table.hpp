#pragma once

// The naive Bayes classifier on whole tables: on all threads, in bounded memory, and with the same
// results at any thread count.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lpexplain/bayes.hpp"
#include "lpexplain/context.hpp"
#include "lpexplain/matrix.hpp"
#include "lpexplain/missing_cells.hpp"
#include "lpexplain/records.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

struct TrainOptions {
  std::string label;  ///< The column of classes. Rows without one are passed over.
  /// By default, every number, category and text but the label.
  ColumnOptions columns;
  /// Columns to use as the kind given. The others have the types that every command gives them.
  std::vector<BayesColumn> kinds;
  BayesOptions classifier;
};

struct BayesColumns {
  std::vector<BayesColumn> used;  ///< In the table's order. There may be none.
  std::vector<SkippedColumn> skipped;
};

/// Which of a table's columns `train_bayes` learns from. The label may be left empty. Throws
/// InputError if a named column is absent.
BayesColumns choose_bayes_columns(std::span<const TypedColumn> columns,
                                  const TrainOptions& options);

struct Training {
  NaiveBayes classifier;
  std::vector<SkippedColumn> skipped_columns;
  std::vector<Note> notes;  ///< The reader's, and warnings about cells that could not be used.
};

/// Throws InputError if a named column is absent, none is usable, or there are under two classes.
Training train_bayes(const Records& records, const TrainOptions& options,
                     const Context& context = {});

/// The whole of a saved classifier. NaiveBayes's own `to_json` and `from_json` use the same format.
struct BayesModel {
  NaiveBayes classifier;
  MissingCells missing;

  [[nodiscard]] std::string to_json() const;
  static BayesModel from_json(std::string_view json);
};

struct PredictOptions {
  std::string id;       ///< Adds this column of the table.
  std::size_t why = 0;  ///< Adds the column `why`, with this many of the values that weighed most.
};

/// Passes `write` the CSV `row,prediction,p_<class>...`, piece by piece, and gives notes as in
/// Training. Columns are matched by name.
std::vector<Note> predict_bayes(const NaiveBayes& classifier, const Records& records,
                                const std::function<void(std::string_view csv)>& write,
                                const PredictOptions& options = {}, const Context& context = {});

struct FoldOptions {
  std::size_t count = 5;  ///< From 2 to 100. Each run of this many rows gives one to each fold.
  std::uint64_t seed = 0;
};

struct Evaluation {
  [[nodiscard]] std::int64_t rows() const;
  [[nodiscard]] std::int64_t correct() const;
  [[nodiscard]] double accuracy() const;

  std::vector<std::string> classes;  ///< In the order of their bytes.
  Matrix<std::int64_t> confusion;    ///< Rows by true class x predicted class.
  std::size_t folds = 0;             ///< 0 if a trained classifier was tested.
  std::vector<BayesColumn> columns;
  std::vector<SkippedColumn> skipped_columns;
  std::vector<Note> notes;
};

/// Predicts each fold's rows from the other folds. It reads the table twice, however many folds.
Evaluation cross_validate_bayes(const Records& records, const TrainOptions& options,
                                const FoldOptions& folds = {}, const Context& context = {});

/// Tests a trained classifier against the column `label`.
Evaluation evaluate_bayes(const NaiveBayes& classifier, const Records& records,
                          std::string_view label, const Context& context = {});

/// A few lines for people, safe for a terminal. They leave out the notes.
std::string to_summary(const Training& training);
std::string to_summary(const Evaluation& evaluation);

/// The format "lpexplain-bayes-evaluation", version 1.
std::string to_json(const Evaluation& evaluation);

}  // namespace lpexplain
