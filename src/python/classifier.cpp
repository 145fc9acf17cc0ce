#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"
#include "data/booleans.hpp"
#include "data/column_type.hpp"
#include "io/frame/memory_cells.hpp"
#include "io/table/missing_codes.hpp"
#include "python/binding.hpp"

namespace lpexplain::python {
namespace {

/// Where a classifier's columns lie in the caller's tables.
using Positions = std::vector<std::size_t>;

/// The codes for missing in each of a classifier's columns; or none at all.
using Codes = std::vector<std::vector<double>>;

/// An estimator must treat a row alike in any batch, so codes are found only while it learns.
FormatOptions row_by_row() { return {.keep_codes = true}; }

/// Puts numbers in place of a column that holds them as text, by the rules for any table.
void read_as_numbers(std::vector<Frame>& frames, std::size_t position, const std::string& name,
                     const Context& context) {
  std::vector<Frame> alone;
  alone.reserve(frames.size());
  for (const Frame& frame : frames)
    alone.push_back(
        {frame.rows, {{name, frame.columns[position].type, frame.columns[position].cells}}});
  const Dataset data = read_frames(std::move(alone),
                                   {.format = row_by_row(),
                                    .columns = {.features = {name}, .numbers = {name}},
                                    .outliers = {.detect = true}},
                                   context);
  for (const Note& note : data.table->info().notes) context.on_notice(note.text);
  const auto values = std::make_shared<std::vector<double>>();
  data.table->scan(context, std::array<ColumnNumber, 1>{0}, [&](const Batch& batch) {
    values->insert(values->end(), batch.columns[0].begin(), batch.columns[0].end());
  });
  const double* first = values->data();
  for (Frame& frame : frames) {
    const io::Elements elements{values, reinterpret_cast<const char*>(first), sizeof(double)};
    frame.columns[position] = {name, ColumnType::number, io::element_cells<double>(elements)};
    first += frame.rows;
  }
}

/// Adds to `codes` those that the columns of numbers show, by the rules for any table.
Codes find_codes(const NaiveBayes& model, const Positions& positions,
                 const std::vector<Frame>& frames, Codes codes, const Context& context) {
  std::vector<Frame> numeric;
  numeric.reserve(frames.size());
  for (const Frame& frame : frames) numeric.push_back({frame.rows});
  std::vector<std::string> names;
  std::vector<std::size_t> columns;
  for (std::size_t k = 0; k < positions.size(); ++k) {
    if (model.columns()[k].kind != ColumnKind::number) continue;
    names.push_back(model.columns()[k].name);
    columns.push_back(k);
    for (std::size_t part = 0; part < frames.size(); ++part) {
      const FrameColumn& column = frames[part].columns[positions[k]];
      numeric[part].columns.push_back({names.back(), column.type, column.cells});
    }
  }
  const Dataset data = read_frames(
      std::move(numeric),
      {.columns = {.features = names, .numbers = names}, .outliers = {.detect = true}}, context);
  const TableInfo& info = data.table->info();
  bool is_news = false;
  for (const auto& [value, real_in] : info.missing_codes) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      if (contains(real_in, names[k]) || contains(codes[columns[k]], value)) continue;
      codes[columns[k]].push_back(value);
      is_news = true;
    }
  }
  if (is_news) context.on_notice(info.notes.front().text);
  return codes;
}

/// Some rows of a frame, each column in the form that the classifier has for it.
class ClassifierRows {
 public:
  ClassifierRows(const NaiveBayes& model, const Positions& positions, const Codes& codes,
                 const Frame& frame, std::size_t first, std::size_t rows)
      : numbers_(positions.size(), rows) {
    // Moving a vector leaves its elements in place, so the views stay good.
    for (std::size_t k = 0; k < positions.size(); ++k) {
      const FrameColumn& column = frame.columns.at(positions[k]);
      if (!holds_text(column.type)) column.cells->read(first, numbers_.row(k));
      if (model.columns()[k].kind == ColumnKind::number) {
        for (const double code : k < codes.size() ? std::span(codes[k]) : std::span<const double>())
          std::ranges::replace(numbers_.row(k), code, io::no_value);
        batch.emplace_back(numbers_.row(k));
        continue;
      }
      std::vector<std::string>& texts = texts_.emplace_back(rows);
      std::vector<std::string_view>& views = views_.emplace_back(rows);
      for (std::size_t row = 0; row < rows; ++row) {
        views[row] = column.cells->text(first + row, texts[row]);
        const double number = numbers_(k, row);
        if (holds_text(column.type) || !views[row].empty() || std::isnan(number)) continue;
        views[row] = texts[row] = column.type == CellType::flag
                                      ? std::string(boolean_cell(number != 0))
                                      : fmt::to_string(number);
      }
      batch.emplace_back(views);
    }
  }

  CellBatch batch;

 private:
  Matrix<double> numbers_;
  std::vector<std::vector<std::string>> texts_;
  std::vector<std::vector<std::string_view>> views_;
};

void read_text_as_numbers(const NaiveBayes& model, const Positions& positions,
                          std::vector<Frame>& frames, const Context& context) {
  for (std::size_t k = 0; k < positions.size(); ++k) {
    const auto is_text = [&](const Frame& frame) {
      return holds_text(frame.columns.at(positions[k]).type);
    };
    const auto& [name, kind] = model.columns().at(k);
    if (kind == ColumnKind::number && std::ranges::any_of(frames, is_text))
      read_as_numbers(frames, positions[k], name, context);
  }
}

/// Shows `visit` each batch of `frames`, with its first row and its length.
void for_each_batch(const NaiveBayes& model, const Positions& positions, const Codes& codes,
                    const std::vector<Frame>& frames, const Context& context,
                    const std::function<void(const CellBatch&, std::size_t, std::size_t)>& visit) {
  constexpr std::size_t cells_per_batch = std::size_t{1} << 14;
  const std::size_t height = std::max<std::size_t>(1, cells_per_batch / model.columns().size());
  std::size_t done = 0;
  for (const Frame& frame : frames) {
    for (std::size_t first = 0; first < frame.rows; first += height) {
      if (context.should_stop()) throw Cancelled();
      const std::size_t rows = std::min(height, frame.rows - first);
      visit(ClassifierRows(model, positions, codes, frame, first, rows).batch, done + first, rows);
    }
    done += frame.rows;
  }
}

bool may_hold_codes(const CellBatch& batch) {
  return std::ranges::any_of(batch, [](const auto& column) {
    const auto* const numbers = std::get_if<std::span<const double>>(&column);
    return numbers != nullptr && io::may_hold_code(*numbers);
  });
}

/// A copy learns, so that an error or Ctrl-C leaves `model` as it was. Gives `codes` with any new
/// ones, which make it learn again.
std::pair<NaiveBayes, Codes> taught(const NaiveBayes& model, const Positions& positions,
                                    std::vector<Frame> frames, const ListIn<std::int64_t>& classes,
                                    Codes codes, bool finds_codes, const Settings& settings) {
  std::vector<std::string> names;
  std::vector<std::string_view> labels;
  for (const std::int64_t number : std::span(classes.data(), classes.size())) {
    while (std::ssize(names) <= number) names.push_back(fmt::to_string(names.size()));
  }
  NaiveBayes copy = model;
  bool suspects_codes = false;
  const auto learn = [&](const CellBatch& batch, std::size_t first, std::size_t rows) {
    labels.resize(rows);
    for (std::size_t k = 0; k < rows; ++k) labels[k] = names.at(classes(first + k));
    copy.learn_batch(batch, labels);
    suspects_codes = suspects_codes || (finds_codes && may_hold_codes(batch));
  };
  run_released(settings, [&](const Context& context) {
    read_text_as_numbers(model, positions, frames, context);
    codes.resize(positions.size());
    for_each_batch(model, positions, codes, frames, context, learn);
    if (!suspects_codes) return;
    const Codes known = codes;
    codes = find_codes(model, positions, frames, known, context);
    if (codes == known) return;
    copy = model;
    for_each_batch(model, positions, codes, frames, context, learn);
  });
  return {std::move(copy), std::move(codes)};
}

ArrayOut<double> log_probabilities(const NaiveBayes& model, const Positions& positions,
                                   const Codes& codes, std::vector<Frame> frames,
                                   const Settings& settings) {
  std::size_t rows = 0;
  for (const Frame& frame : frames) rows += frame.rows;
  Matrix<double> logs(rows, model.classes().size());
  run_released(settings, [&](const Context& context) {
    read_text_as_numbers(model, positions, frames, context);
    for_each_batch(model, positions, codes, frames, context,
                   [&](const CellBatch& batch, std::size_t first, std::size_t) {
                     std::ranges::copy(model.log_probabilities(batch).cells(),
                                       logs.row(first).data());
                   });
  });
  return to_numpy(std::move(logs));
}

struct Untaught {
  NaiveBayes classifier;
  Positions positions;
  std::vector<std::pair<std::size_t, std::string>> skipped;  ///< Positions, with the reasons.
};

Untaught new_classifier(const std::vector<Frame>& frames,
                        const std::vector<std::pair<std::size_t, ColumnType>>& stated, double alpha,
                        double variance_floor, const Settings& settings) {
  std::vector<TypedColumn> types = released(
      settings, [&](const Context& context) { return frame_types(frames, row_by_row(), context); });
  TrainOptions options;
  for (const auto& [position, type] : stated)
    options.kinds.push_back({types.at(position).name, type});
  std::vector<std::string> names;
  for (std::size_t k = 0; k < types.size(); ++k) {
    names.push_back(types[k].name);
    // A later call of partial_fit may fill it.
    if (types[k].skip_reason == skip_reason::empty) {
      types[k].skip_reason.clear();
      if (holds_text(frames.front().columns[k].type)) types[k].type = ColumnType::category;
    }
  }
  const BayesColumns chosen = choose_bayes_columns(types, options);
  if (chosen.used.empty()) {
    const auto& [name, reason] = chosen.skipped.at(0);
    throw InputError(fmt::format(
        R"(no column is left to learn from; numbers= or categories= keeps one such as "{}" ({}))",
        name, reason));
  }
  Untaught made{NaiveBayes(chosen.used, {alpha, variance_floor})};
  for (const BayesColumn& column : chosen.used)
    made.positions.push_back(find_column(names, column.name));
  for (const auto& [name, reason] : chosen.skipped)
    made.skipped.emplace_back(find_column(names, name), reason);
  return made;
}

}  // namespace

void bind_classifier(nb::module_& module) {
  nb::enum_<ColumnType> types(module, "ColumnType");
  for (const ColumnType type : {ColumnType::number, ColumnType::category, ColumnType::time,
                                ColumnType::id, ColumnType::text})
    types.value(column_type_name(type).data(), type);
  nb::class_<NaiveBayes>(module, "Classifier")
      .def_prop_ro("classes", &NaiveBayes::classes)
      .def_prop_ro("types",
                   [](const NaiveBayes& model) {
                     std::vector<ColumnType> used;
                     for (const BayesColumn& column : model.columns())
                       used.push_back(column.kind.type);
                     return used;
                   })
      .def("taught", taught)
      .def("log_probabilities", log_probabilities)
      .def("__getstate__", &NaiveBayes::to_json)
      .def("__setstate__", [](NaiveBayes& model, std::string_view json) {
        new (&model) NaiveBayes(NaiveBayes::from_json(json));
      });
  nb::class_<Untaught>(module, "Untaught")
      .def_ro("classifier", &Untaught::classifier)
      .def_ro("positions", &Untaught::positions)
      .def_ro("skipped", &Untaught::skipped);
  module.def("new_classifier", new_classifier);
}

}  // namespace lpexplain::python
