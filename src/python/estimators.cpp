#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "python/binding.hpp"

namespace lpexplain::python {
namespace {

using Values = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

ArrayTable table_of(const Values& values) {
  return ArrayTable(
      {values.data(), values.shape(0), values.shape(1), values.stride(0), values.stride(1)});
}

struct Forest {
  Detector detector;
};

Forest fit_forest(const Values& values, const Settings& settings) {
  DetectOptions options = detect_options_for(settings.method);
  options.trees = settings.method.score.trees.value_or(options.trees);
  options.sample = settings.method.score.sample;
  const ArrayTable table = table_of(values);
  return {released(settings,
                   [&](const Context& context) { return fit_detector(table, options, context); })};
}

void bind_forest(nb::module_& module) {
  nb::class_<Forest>(module, "Forest")
      .def("scores",
           [](const Forest& forest, const Values& values, const Settings& settings) {
             const ArrayTable table = table_of(values);
             return to_numpy(released(settings, [&](const Context& context) {
               return score_rows(forest.detector, table, context);
             }));
           })
      .def("__getstate__",
           [](const Forest& forest) { return to_bytes(save_detector(forest.detector)); })
      .def("__setstate__", [](Forest& forest, const nb::bytes& bytes) {
        new (&forest) Forest{load_detector(view_of(bytes))};
      });
  module.def("fit_forest", fit_forest);
  module.def("outlier_threshold", [](const ListIn<float>& scores) {
    return flag_outliers(to_vector(scores)).threshold;
  });
}

/// Some rows of a frame, each column in the form that the classifier has for it.
class ClassifierRows {
 public:
  ClassifierRows(const NaiveBayes& model, const Frame& frame, std::size_t first, std::size_t rows)
      : numbers_(frame.columns.size(), rows),
        texts_(frame.columns.size(), rows),
        views_(frame.columns.size(), rows) {
    for (std::size_t k = 0; k < frame.columns.size(); ++k) {
      const FrameColumn& column = frame.columns[k];
      const BayesColumn& known = model.columns().at(k);
      if (!holds_text(column.type)) column.cells->read(first, numbers_.row(k));
      if (known.kind == ColumnKind::number && !holds_text(column.type)) {
        batch.emplace_back(numbers_.row(k));
        continue;
      }
      if (known.kind == ColumnKind::number)
        throw InputError(fmt::format("column \"{}\" held numbers, and now holds text", known.name));
      for (std::size_t row = 0; row < rows; ++row) {
        views_(k, row) = column.cells->text(first + row, texts_(k, row));
        if (holds_text(column.type) || !views_(k, row).empty() || std::isnan(numbers_(k, row)))
          continue;
        views_(k, row) = texts_(k, row) = column.type != CellType::flag
                                              ? fmt::to_string(numbers_(k, row))
                                          : numbers_(k, row) == 0 ? "False"
                                                                  : "True";
      }
      batch.emplace_back(views_.row(k));
    }
  }

  CellBatch batch;

 private:
  Matrix<double> numbers_;
  Matrix<std::string> texts_;
  Matrix<std::string_view> views_;
};

/// Shows `visit` each batch of `frames`, with its first row and its length.
void for_each_batch(const NaiveBayes& model, const std::vector<Frame>& frames,
                    const Settings& settings,
                    const std::function<void(const CellBatch&, std::size_t, std::size_t)>& visit) {
  constexpr std::size_t cells_per_batch = std::size_t{1} << 14;
  const std::size_t height = std::max<std::size_t>(1, cells_per_batch / model.columns().size());
  run_released(settings, [&](const Context& context) {
    std::size_t done = 0;
    for (const Frame& frame : frames) {
      for (std::size_t first = 0; first < frame.rows; first += height) {
        if (context.should_stop()) throw Cancelled();
        const std::size_t rows = std::min(height, frame.rows - first);
        visit(ClassifierRows(model, frame, first, rows).batch, done + first, rows);
      }
      done += frame.rows;
    }
  });
}

/// A copy learns, so that an error or Ctrl-C leaves `model` as it was.
NaiveBayes taught(const NaiveBayes& model, const std::vector<Frame>& frames,
                  const ListIn<std::int64_t>& classes, const Settings& settings) {
  std::vector<std::string> names;
  std::vector<std::string_view> labels;
  NaiveBayes copy = model;
  for_each_batch(model, frames, settings,
                 [&](const CellBatch& batch, std::size_t first, std::size_t rows) {
                   names.resize(rows);
                   for (std::size_t k = 0; k < rows; ++k)
                     names[k] = fmt::to_string(classes(first + k));
                   labels.assign(names.begin(), names.end());
                   copy.learn_batch(batch, labels);
                 });
  return copy;
}

ArrayOut<double> log_probabilities(const NaiveBayes& model, const std::vector<Frame>& frames,
                                   const Settings& settings) {
  std::size_t rows = 0;
  for (const Frame& frame : frames) rows += frame.rows;
  Matrix<double> logs(rows, model.classes().size());
  for_each_batch(
      model, frames, settings, [&](const CellBatch& batch, std::size_t first, std::size_t) {
        std::ranges::copy(model.log_probabilities(batch).cells(), logs.row(first).data());
      });
  return to_numpy(std::move(logs));
}

void bind_classifier(nb::module_& module) {
  nb::enum_<ColumnKind>(module, "ColumnKind")
      .value("category", ColumnKind::category)
      .value("number", ColumnKind::number)
      .value("text", ColumnKind::text);
  nb::class_<NaiveBayes>(module, "Classifier")
      .def_prop_ro("classes", &NaiveBayes::classes)
      .def("taught", taught)
      .def("log_probabilities", log_probabilities)
      .def("__getstate__", &NaiveBayes::to_json)
      .def("__setstate__", [](NaiveBayes& model, std::string_view json) {
        new (&model) NaiveBayes(NaiveBayes::from_json(json));
      });
  module.def("new_classifier", [](const std::vector<std::pair<std::string, ColumnKind>>& kinds,
                                  double alpha, double variance_floor) {
    std::vector<BayesColumn> columns;
    columns.reserve(kinds.size());
    for (const auto& [name, kind] : kinds) columns.push_back({name, kind});
    return NaiveBayes(std::move(columns), {alpha, variance_floor});
  });
}

}  // namespace

void bind_estimators(nb::module_& module) {
  bind_forest(module);
  bind_classifier(module);
}

}  // namespace lpexplain::python
