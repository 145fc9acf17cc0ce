#include "lpexplain/bayes_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/lists.hpp"
#include "base/number_text.hpp"
#include "base/progress.hpp"
#include "base/threads.hpp"
#include "base/unicode.hpp"
#include "bayes/label_reader.hpp"
#include "bayes/table_pass.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/safe_text.hpp"

namespace lpexplain {
namespace {

void add_counts(const LabelCounts& more, LabelCounts& counts) {
  for (const auto& [label, rows] : more) counts[label] += rows;
}

void note_look_alikes(const LabelCounts& classes, std::vector<Note>& notes) {
  std::map<std::string, std::string_view> seen;
  for (const auto& [label, rows] : classes) {
    const auto [first, is_new] = seen.emplace(plain_form(label), label);
    if (is_new) continue;
    notes.push_back({Note::Level::warning,
                     fmt::format(R"(The labels "{:.40}" and "{:.40}" are two classes, though they )"
                                 "differ only in letter case or in how a letter is encoded.",
                                 first->second, label)});
    return;
  }
}

struct LearnedFolds {
  std::vector<NaiveBayes> classifiers;  ///< Each from its own fold's rows.
  LabelCounts classes;
  LabelCounts unlabelled;
  std::vector<Note> notes;
  BayesColumns columns;  ///< As the whole table showed that they should be.
};

LearnedFolds learn_folds(const Records& records, const std::vector<BayesColumn>& columns,
                         const LabelReader& labels, const TrainOptions& options,
                         const FoldOptions& folds, const Context& context) {
  const Progress progress(context, "train");
  // Each lane has classifiers of its own, and many copies of a vocabulary would not fit the cache.
  const bool has_text = std::ranges::count(columns, ColumnKind::text, &BayesColumn::kind) > 0;
  std::vector<TypedColumn> types;
  const TablePass pass{records, columns, folds, has_text ? 4U : 16U, &types};
  std::vector lanes(
      pass.lanes, LearnedFolds{std::vector(folds.count, NaiveBayes(columns, options.classifier))});
  std::vector<Note> notes = pass.run(context, [&](const RowSlice& slice) {
    LearnedFolds& lane = lanes[slice.lane];
    lane.classifiers[slice.fold].learn_batch(slice.cells.batch(),
                                             labels.read(slice, lane.unlabelled));
  });
  LearnedFolds all = std::move(lanes.front());
  for (const LearnedFolds& lane : std::span(lanes).subspan(1)) {
    for (std::size_t k = 0; k < folds.count; ++k) all.classifiers[k].merge(lane.classifiers[k]);
    add_counts(lane.unlabelled, all.unlabelled);
  }
  all.notes = std::move(notes);
  all.columns = choose_bayes_columns(types, options);
  for (const NaiveBayes& fold : all.classifiers) {
    for (std::size_t k = 0; k < fold.classes().size(); ++k)
      all.classes[fold.classes()[k]] += static_cast<std::int64_t>(fold.class_rows()[k]);
  }
  progress.finish();
  return all;
}

/// Learns by the types of the first rows and the labels as they are written, and again if the
/// whole table overturns either.
LearnedFolds learn_table(const Records& records, LabelReader& labels, const TrainOptions& options,
                         const FoldOptions& folds, const Context& context) {
  const auto learn = [&](const std::vector<BayesColumn>& used) {
    if (used.empty()) {
      throw InputError(
          "no column is left to learn from, once the label, ids, dates and empty ones are out");
    }
    return learn_folds(records, used, labels, options, folds, context);
  };
  BayesColumns columns = choose_bayes_columns(records.first_types(context), options);
  if (columns.used.empty())
    columns = choose_bayes_columns(records.scan_types(context, {}), options);
  LearnedFolds learned = learn(columns.used);
  if (labels.settle(learned.classes, learned.unlabelled) || learned.columns.used != columns.used)
    learned = learn(learned.columns.used);

  if (learned.classes.size() < 2) {
    throw InputError(fmt::format("column \"{}\" needs two or more different labels, and has {}",
                                 options.label, learned.classes.size()));
  }
  labels.append_notes(learned.unlabelled, learned.notes);
  note_look_alikes(learned.classes, learned.notes);
  return learned;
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
    return position_in(evaluation.classes, label);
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
                      const LabelReader& reader, std::string_view label, const FoldOptions& folds,
                      const Context& context) {
  const Progress progress(context, "test");
  TablePass pass{records, classifiers.front().columns(), folds};
  pass.classes = classifiers.front().classes().size();
  if (folds.count == 1) pass.trained = &classifiers.front();
  std::vector<Outcomes> lanes(pass.lanes);
  std::vector<LabelCounts> unlabelled(pass.lanes);
  const auto test = [&](const RowSlice& slice) {
    Outcomes& part = lanes[slice.lane];
    const NaiveBayes& classifier = classifiers[slice.fold];
    const Matrix<double> probabilities = classifier.probabilities(slice.cells.batch());
    const std::vector<std::string_view> labels = reader.read(slice, unlabelled[slice.lane]);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (labels[i].empty()) continue;
      ++part[std::string(labels[i])][classifier.classes()[likeliest_class(probabilities.row(i))]];
    }
  };
  Outcomes all;
  LabelCounts all_unlabelled;
  const auto sum = [&](std::size_t lane) {
    for (const auto& [truth, predictions] : std::exchange(lanes[lane], {})) {
      for (const auto& [predicted, rows] : predictions) all[truth][predicted] += rows;
    }
    add_counts(std::exchange(unlabelled[lane], {}), all_unlabelled);
    if (all.size() > NaiveBayes::most_classes) {
      throw InputError(fmt::format("column \"{}\" has more than {} different labels", label,
                                   NaiveBayes::most_classes));
    }
  };
  std::vector<Note> notes = pass.run(context, test, sum);
  if (all.empty()) throw InputError(fmt::format("no row has a label in column \"{}\"", label));
  reader.append_notes(all_unlabelled, notes);

  Evaluation evaluation = tabulate(all);
  evaluation.columns = classifiers.front().columns();
  evaluation.notes = std::move(notes);
  progress.finish();
  return evaluation;
}

std::string why_text(const NaiveBayes& classifier, const std::vector<Cell>& row, std::size_t most) {
  std::string text;
  for (const auto& [column, value, weight] : classifier.evidence(row, most)) {
    text += fmt::format("{}{}={} ({:+.3g})", text.empty() ? "" : "; ",
                        classifier.columns()[column].name, value, weight);
  }
  return text;
}

/// In the fewest digits that read back to the same value.
void append_number(std::string& text, auto number) {
  std::array<char, 32> digits;
  const char* const end = fmt::format_to(digits.data(), FMT_COMPILE("{}"), number);
  text.append(digits.data(), end - digits.data());
}

// A label such as -1 is a number to a spreadsheet, not a formula, and must read back unchanged.
std::string label_field(const std::string& label) {
  const bool signed_number = label.size() > 1 && (label[0] == '-' || label[0] == '+') &&
                             label.find_first_not_of("0123456789.", 1) == std::string::npos;
  return signed_number ? label : csv_field(label);
}

}  // namespace

Training train_bayes(const Records& records, const TrainOptions& options, const Context& context) {
  LabelReader labels(records, options.label);
  LearnedFolds learned = learn_table(records, labels, options, one_fold, context);
  return {std::move(learned.classifiers.front()), std::move(learned.columns.skipped),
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

  const TablePass pass{.records = records,
                       .columns = classifier.columns(),
                       .trained = &classifier,
                       .classes = labels.size()};
  std::vector<std::string> lanes(pass.lanes);
  const auto predict = [&](const RowSlice& slice) {
    const Matrix<double> probabilities = classifier.probabilities(slice.cells.batch());
    std::string& csv = lanes[slice.lane];
    for (std::size_t i = 0; i < slice.rows.size(); ++i) {
      append_number(csv, slice.batch.first_row + slice.rows[i]);
      csv += ',';
      csv += labels[likeliest_class(probabilities.row(i))];
      for (const double p : probabilities.row(i)) append_number(csv += ',', p);
      if (with_id) csv += ',' + csv_field(slice.batch.cell(slice.rows[i], id_column));
      if (options.why > 0)
        csv += ',' + csv_field(why_text(classifier, slice.cells.row(i), options.why));
      csv += '\n';
    }
  };
  // The header waits for the first rows, so that a table that is refused leaves no output.
  const auto pass_on = [&](std::size_t lane) {
    if (!header.empty()) write(std::exchange(header, {}));
    write(lanes[lane]);
    lanes[lane].clear();
  };
  std::vector<Note> notes = pass.run(context, predict, pass_on);
  if (!header.empty()) write(header);
  progress.finish();
  return notes;
}

Evaluation cross_validate_bayes(const Records& records, const TrainOptions& options,
                                const FoldOptions& folds, const Context& context) {
  if (folds.count < 2 || folds.count > 100) {
    throw InputError(fmt::format("there must be from 2 to 100 folds, not {}", folds.count));
  }
  LabelReader labels(records, options.label);
  const LearnedFolds own = learn_table(records, labels, options, folds, context);
  std::vector others(folds.count,
                     NaiveBayes(own.classifiers.front().columns(), options.classifier));
  with_threads(context.threads, [&] {
    parallel_for(folds.count, [&](std::size_t held_out) {
      for (std::size_t fold = 0; fold < folds.count; ++fold) {
        if (fold != held_out) others[held_out].merge(own.classifiers[fold]);
      }
    });
  });
  Evaluation evaluation = test_folds(others, records, labels, options.label, folds, context);
  evaluation.folds = folds.count;
  evaluation.skipped_columns = own.columns.skipped;
  return evaluation;
}

Evaluation evaluate_bayes(const NaiveBayes& classifier, const Records& records,
                          std::string_view label, const Context& context) {
  const LabelReader labels(records, label, classifier.classes());
  return test_folds({&classifier, 1}, records, labels, label, one_fold, context);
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
