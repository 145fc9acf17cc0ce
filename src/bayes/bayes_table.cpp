#include "lpexplain/bayes_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "bayes/cell_reader.hpp"
#include "bayes/column_choice.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/output.hpp"
#include "reason/numbers.hpp"
#include "support/progress.hpp"
#include "support/random.hpp"
#include "support/threads.hpp"

namespace lpexplain {
namespace {

/// A few rows of one fold, ready for a classifier.
struct RowSlice {
  const RecordBatch& batch;
  std::size_t fold;
  std::span<const std::size_t> rows;  ///< Positions in `batch`.
  const Matrix<Cell>& cells;
};

constexpr FoldOptions one_fold{.count = 1};

// Each run of rows is dealt from a random fold on. Folds are then of one size, share each class of
// a sorted table evenly, and cannot fall into step with a label that repeats.
std::vector<std::vector<std::size_t>> rows_by_fold(const RecordBatch& batch,
                                                   const FoldOptions& folds) {
  std::vector<std::vector<std::size_t>> rows(folds.count);
  for (std::size_t row = 0; row < batch.rows; ++row) {
    std::size_t fold = 0;
    if (folds.count > 1) {
      const std::size_t number = batch.first_row + row;
      RandomStream random(folds.seed, Purpose::folds, number / folds.count);
      fold = (number + random.below(folds.count)) % folds.count;
    }
    rows[fold].push_back(row);
  }
  return rows;
}

/// One pass over a table. On any thread, `add` puts a batch's slices into a copy of `empty`. On the
/// caller's, `collect` takes those parts in row order. Gives the notes on the table.
template <class Part>
std::vector<Note> pass_over(const Records& records, std::span<const BayesColumn> columns,
                            const FoldOptions& folds, const Context& context, const Part& empty,
                            const std::invocable<Part&, const RowSlice&> auto& add,
                            const std::invocable<Part&> auto& collect) {
  const CellReader reader(records, columns);
  const auto fill = [&](const RecordBatch& batch, Part& part, StrayCells& strays) {
    const auto by_fold = rows_by_fold(batch, folds);
    Matrix<Cell> cells;
    for (std::size_t fold = 0; fold < folds.count; ++fold) {
      for (std::span<const std::size_t> left = by_fold[fold]; !left.empty();) {
        const auto rows = left.first(std::min(left.size(), reader.rows_at_once()));
        reader.read(batch, rows, cells, strays);
        add(part, RowSlice{batch, fold, rows, cells});
        left = left.subspan(rows.size());
      }
    }
  };
  StrayCells all_strays;
  with_threads(context.threads, [&] {
    records.scan(context, [&](std::span<const RecordBatch> batches) {
      check_stop(context);
      std::vector<Part> parts(batches.size(), empty);
      std::vector<StrayCells> strays(batches.size());
      parallel_for(batches.size(), [&](std::size_t b) { fill(batches[b], parts[b], strays[b]); });
      for (std::size_t b = 0; b < batches.size(); ++b) {
        collect(parts[b]);
        all_strays.add(strays[b]);
      }
    });
  });
  std::vector<Note> notes = records.info().notes;
  all_strays.append_notes(records.info().columns, notes);
  return notes;
}

/// Empty where a row has none.
std::vector<std::string_view> labels_of(const Records& records, const RowSlice& slice,
                                        std::size_t column) {
  std::vector<std::string_view> labels;
  labels.reserve(slice.rows.size());
  for (const std::size_t row : slice.rows) {
    const std::string_view cell = slice.batch.cell(row, column);
    labels.push_back(records.is_missing(cell) ? std::string_view() : cell);
  }
  return labels;
}

void note_unlabelled(std::int64_t rows, std::vector<Note>& notes) {
  if (rows == 0) return;
  notes.push_back({Note::Level::warning,
                   fmt::format("Passed over {} without a label.", count_text(rows, "row"))});
}

struct LearnedFolds {
  std::vector<NaiveBayes> classifiers;  ///< Each from its own fold's rows.
  std::int64_t unlabelled = 0;
  std::vector<Note> notes;
};

LearnedFolds learn_folds(const Records& records, const std::vector<BayesColumn>& columns,
                         const TrainOptions& options, const FoldOptions& folds,
                         const Context& context) {
  const Progress progress(context, "train");
  const std::size_t label_column = find_column(records.info().columns, options.label);
  const LearnedFolds empty{std::vector(folds.count, NaiveBayes(columns, options.classifier))};
  LearnedFolds all = empty;
  const auto learn = [&](LearnedFolds& part, const RowSlice& slice) {
    const std::vector<std::string_view> labels = labels_of(records, slice, label_column);
    part.classifiers[slice.fold].learn(slice.cells, labels);
    part.unlabelled += std::ranges::count(labels, std::string_view());
  };
  const auto merge = [&](LearnedFolds& part) {
    for (std::size_t fold = 0; fold < folds.count; ++fold) {
      NaiveBayes& whole = all.classifiers[fold];
      if (whole.classes().empty()) {
        whole = std::move(part.classifiers[fold]);
      } else {
        whole.merge(part.classifiers[fold]);
      }
    }
    all.unlabelled += part.unlabelled;
  };
  all.notes = pass_over(records, columns, folds, context, empty, learn, merge);
  note_unlabelled(all.unlabelled, all.notes);

  std::set<std::string_view> classes;
  for (const NaiveBayes& fold : all.classifiers) {
    classes.insert(fold.classes().begin(), fold.classes().end());
  }
  if (classes.size() < 2) {
    throw InputError(fmt::format("column \"{}\" needs two or more different labels, and has {}",
                                 options.label, classes.size()));
  }
  progress.finish();
  return all;
}

std::size_t likeliest_class(std::span<const double> probabilities) {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

/// For each true label, the rows that were given each predicted label.
using Outcomes = std::map<std::string, std::map<std::string_view, std::int64_t>, std::less<>>;

Evaluation tabulate(const Outcomes& outcomes) {
  std::set<std::string_view> classes;
  for (const auto& [truth, predictions] : outcomes) {
    classes.insert(truth);
    for (const auto& [predicted, rows] : predictions) classes.insert(predicted);
  }
  Evaluation evaluation{.classes = {classes.begin(), classes.end()},
                        .confusion = Matrix<std::int64_t>(classes.size(), classes.size())};
  const auto position = [&](std::string_view label) {
    return std::ranges::lower_bound(evaluation.classes, label) - evaluation.classes.begin();
  };
  for (const auto& [truth, predictions] : outcomes) {
    for (const auto& [predicted, rows] : predictions) {
      evaluation.confusion(position(truth), position(predicted)) = rows;
    }
  }
  return evaluation;
}

/// Tests each of `classifiers` on the fold with its number.
Evaluation test_folds(std::span<const NaiveBayes> classifiers, const Records& records,
                      std::string_view label, const FoldOptions& folds, const Context& context) {
  const Progress progress(context, "test");
  const std::size_t label_column = find_column(records.info().columns, label);
  const auto test = [&](Outcomes& part, const RowSlice& slice) {
    const NaiveBayes& classifier = classifiers[slice.fold];
    const Matrix<double> probabilities = classifier.probabilities(slice.cells);
    const std::vector<std::string_view> labels = labels_of(records, slice, label_column);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      ++part[std::string(labels[i])][classifier.classes()[likeliest_class(probabilities.row(i))]];
    }
  };
  Outcomes all;
  std::int64_t unlabelled = 0;
  const auto sum = [&](const Outcomes& part) {
    for (const auto& [truth, predictions] : part) {
      for (const auto& [predicted, rows] : predictions) {
        (truth.empty() ? unlabelled : all[truth][predicted]) += rows;
      }
    }
    if (all.size() > NaiveBayes::most_classes) {
      throw InputError(fmt::format("column \"{}\" has more than {} different labels", label,
                                   NaiveBayes::most_classes));
    }
  };
  const std::vector<BayesColumn>& columns = classifiers.front().columns();
  std::vector<Note> notes = pass_over(records, columns, folds, context, Outcomes(), test, sum);
  if (all.empty()) throw InputError(fmt::format("no row has a label in column \"{}\"", label));
  note_unlabelled(unlabelled, notes);

  Evaluation evaluation = tabulate(all);
  evaluation.columns = columns;
  evaluation.notes = std::move(notes);
  progress.finish();
  return evaluation;
}

std::string why_text(const NaiveBayes& classifier, std::span<const Cell> row, std::size_t most) {
  std::string text;
  for (const auto& [column, value, weight] : classifier.evidence({row.begin(), row.end()}, most)) {
    text += fmt::format("{}{}={} ({:+.3g})", text.empty() ? "" : "; ",
                        classifier.columns()[column].name, value, weight);
  }
  return text;
}

// A label such as -1 is a number to a spreadsheet, not a formula, and must read back unchanged.
std::string label_field(const std::string& label) {
  const bool signed_number = label.size() > 1 && (label[0] == '-' || label[0] == '+') &&
                             label.find_first_not_of("0123456789.", 1) == std::string::npos;
  return signed_number ? label : csv_field(label);
}

}  // namespace

Training train_bayes(const Records& records, const TrainOptions& options, const Context& context) {
  ColumnChoice choice = choose_bayes_columns(records, options, context);
  LearnedFolds learned = learn_folds(records, choice.columns, options, one_fold, context);
  return {std::move(learned.classifiers.front()), std::move(choice.skipped),
          std::move(learned.notes)};
}

std::vector<Note> predict_bayes(const NaiveBayes& classifier, const Records& records,
                                const std::function<void(std::string_view)>& write,
                                const PredictOptions& options, const Context& context) {
  const Progress progress(context, "predict");
  const std::vector<std::string>& names = records.info().columns;
  const bool with_id = !options.id.empty();
  const std::size_t id_column = with_id ? find_column(names, options.id) : 0;

  std::string header = "row,prediction";
  std::vector<std::string> labels;
  for (const std::string& label : classifier.classes()) {
    labels.push_back(label_field(label));
    header += ',' + csv_field("p_" + label);
  }
  if (with_id) header += ',' + csv_field(names[id_column]);
  header += options.why > 0 ? ",why\n" : "\n";

  const auto predict = [&](std::string& csv, const RowSlice& slice) {
    const Matrix<double> probabilities = classifier.probabilities(slice.cells);
    fmt::memory_buffer lines;
    const fmt::appender out(lines);
    for (std::size_t i = 0; i < slice.rows.size(); ++i) {
      fmt::format_to(out, FMT_COMPILE("{},{}"), slice.batch.first_row + slice.rows[i],
                     labels[likeliest_class(probabilities.row(i))]);
      for (const double p : probabilities.row(i)) fmt::format_to(out, FMT_COMPILE(",{}"), p);
      if (with_id)
        fmt::format_to(out, ",{}", csv_field(slice.batch.cell(slice.rows[i], id_column)));
      if (options.why > 0) {
        fmt::format_to(out, ",{}",
                       csv_field(why_text(classifier, slice.cells.row(i), options.why)));
      }
      lines.push_back('\n');
    }
    csv.append(lines.data(), lines.size());
  };
  // The header waits for the first rows, so that a table that is refused leaves no output.
  const auto pass_on = [&](const std::string& csv) {
    if (!header.empty()) write(std::exchange(header, {}));
    write(csv);
  };
  std::vector<Note> notes =
      pass_over(records, classifier.columns(), one_fold, context, std::string(), predict, pass_on);
  pass_on({});
  progress.finish();
  return notes;
}

Evaluation cross_validate_bayes(const Records& records, const TrainOptions& options,
                                const FoldOptions& folds, const Context& context) {
  if (folds.count < 2 || folds.count > 100) {
    throw InputError(fmt::format("there must be from 2 to 100 folds, not {}", folds.count));
  }
  ColumnChoice choice = choose_bayes_columns(records, options, context);
  const LearnedFolds own = learn_folds(records, choice.columns, options, folds, context);
  std::vector others(folds.count, NaiveBayes(choice.columns, options.classifier));
  with_threads(context.threads, [&] {
    parallel_for(folds.count, [&](std::size_t held_out) {
      for (std::size_t fold = 0; fold < folds.count; ++fold) {
        if (fold != held_out) others[held_out].merge(own.classifiers[fold]);
      }
    });
  });
  Evaluation evaluation = test_folds(others, records, options.label, folds, context);
  evaluation.folds = folds.count;
  evaluation.skipped_columns = std::move(choice.skipped);
  return evaluation;
}

Evaluation evaluate_bayes(const NaiveBayes& classifier, const Records& records,
                          std::string_view label, const Context& context) {
  return test_folds({&classifier, 1}, records, label, one_fold, context);
}

std::int64_t Evaluation::rows() const {
  return std::reduce(confusion.cells().begin(), confusion.cells().end());
}

std::int64_t Evaluation::correct() const {
  std::int64_t sum = 0;
  for (std::size_t k = 0; k < classes.size(); ++k) sum += confusion(k, k);
  return sum;
}

double Evaluation::accuracy() const {
  return static_cast<double>(correct()) / static_cast<double>(rows());
}

}  // namespace lpexplain
