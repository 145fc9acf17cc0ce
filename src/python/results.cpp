#include <algorithm>
#include <cmath>
#include <utility>

#include "python/binding.hpp"

namespace lpexplain::python {
namespace {

/// An explanation, and the table for as long as its plots may still need a pass over it.
struct Result : SavedExplanation {
  std::shared_ptr<const Table> table;
};

const PartitionedTable* as_partitioned(const Table& table) {
  return dynamic_cast<const PartitionedTable*>(&table);
}

Result explain_table(const OpenTable& open, const Settings& settings) {
  return released(settings, [&](const Context& context) {
    const Table& table = *open.table;
    const auto detected = [&] {
      require_explainable(table, settings.method);
      const DetectOptions options = detect_options_for(settings.method, open.top);
      const PartitionedTable* const parts = as_partitioned(table);
      return (parts != nullptr ? parts->detect(options, context) : detect(table, options, context))
          .outliers;
    };
    Explanation explanation =
        explain(table, open.outliers ? *open.outliers : detected(), settings.method, context);
    explanation.table = in_keywords(std::move(explanation.table));
    return Result{{std::move(explanation)}, open.table};
  });
}

std::vector<RowNumber> rows_of_outliers(const Explanation& explanation) {
  std::vector<RowNumber> rows(explanation.outliers.size());
  std::ranges::transform(explanation.outliers, rows.begin(), &Outlier::row);
  return rows;
}

/// The caller may have rescaled an array in place since it was explained.
bool still_holds(const Table& table, const Explanation& explanation, const Context& context) {
  const std::vector<RowNumber> rows = rows_of_outliers(explanation);
  const auto same = [](double now, double then) {
    return now == then || (std::isnan(now) && std::isnan(then));
  };
  return std::ranges::equal(table.fetch(context, rows).cells(), explanation.outlier_values.cells(),
                            same);
}

/// Finds the sparse edge, and lets the table go.
void finish_plots(Result& result, const Settings& settings) {
  const std::shared_ptr<const Table> table = result.table;
  if (!table) return;
  SparseEdge edge = released(settings, [&](const Context& context) {
    if (const auto* const parts = as_partitioned(*table))
      return parts->find_sparse_edge(result.explanation, context);
    return still_holds(*table, result.explanation, context)
               ? find_sparse_edge(result.explanation, *table, context)
               : SparseEdge();
  });
  // Another thread may have finished first, and be drawing by now.
  if (std::exchange(result.table, nullptr)) result.edge = std::move(edge);
}

template <class T>
nb::object view_in(nb::handle owner, const Matrix<T>& matrix) {
  return nb::ndarray<nb::numpy, const T>(matrix.cells().data(), {matrix.rows(), matrix.columns()},
                                         owner)
      .cast();
}

nb::dict stage_arrays(nb::pointer_and_handle<Result> result) {
  const StageArrays none;
  const std::optional<StageArrays>& kept = result.p->explanation.arrays;
  const StageArrays& arrays = kept ? *kept : none;
  nb::dict named;
  if (!result.p->explanation.options.keep_arrays) return named;
  named["X"] = view_in(result.h, arrays.scores);
  named["SQ"] = view_in(result.h, arrays.top_pairs);
  named["V"] = view_in(result.h, arrays.vectors);
  named["S"] = view_in(result.h, arrays.similarity);
  named["W"] = view_in(result.h, arrays.weights);
  named["pairs"] = view_in(result.h, arrays.pairs);
  named["matched"] = to_numpy(arrays.matched);
  return named;
}

void bind_result(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<Result>(module, "Result")
      .def("finish_plots", finish_plots)
      .def("arrays", stage_arrays)
      .def(
          "json", [](const Result& r) { return to_json(r.explanation); }, without_gil)
      .def(
          "csv", [](const Result& r) { return to_csv(r.explanation); }, without_gil)
      .def(
          "summary",
          [](const Result& r, bool all_rows) { return to_summary(r.explanation, {all_rows}); },
          without_gil)
      .def(
          "html", [](const Result& r) { return to_html(r.explanation, {}, r.edge); }, without_gil)
      .def(
          "pictures", [](const Result& r) { return to_pictures(r.explanation, r.edge); },
          without_gil)
      .def("episode_pictures", [](const Result& r) { return episode_pictures(r.explanation); })
      .def(
          "svg",
          [](const Result& r) {
            std::vector<std::pair<std::string, std::string>> files;
            for (NamedFile& file : to_svg(r.explanation, r.edge))
              files.emplace_back(file.name, std::move(file.bytes));
            return files;
          },
          without_gil)
      .def("warnings",
           [](const Result& r) {
             std::vector<std::string> texts;
             for (const Note& note : r.explanation.table.notes) {
               if (note.level == Note::Level::warning) texts.push_back(terminal_text(note.text));
             }
             return texts;
           })
      .def("rows", [](const Result& r) { return to_numpy(rows_of_outliers(r.explanation)); })
      .def("values",
           [](const Result& r) {
             return std::pair(r.explanation.table.features, to_numpy(r.explanation.outlier_values));
           })
      .def("categories",
           [](const Result& r) {
             nb::dict columns;
             for (std::size_t k = 0; k < r.explanation.outlier_categories.size(); ++k) {
               const auto& [values, codes] = r.explanation.outlier_categories[k];
               columns[nb::cast(r.explanation.table.categories.at(k))] =
                   std::pair(values, to_numpy(codes));
             }
             return columns;
           })
      .def("model",
           [](const Result& r, const Settings& settings) {
             ExplanationModel model = released(settings, [&](const Context& context) {
               return make_model(r.explanation, context);
             });
             model.missing =
                 settings.reading.format.missing_cells(r.explanation.table.missing_codes);
             return model;
           })
      .def("save",
           [](const Result& r) { return to_bytes(save_explanation(r.explanation, r.edge)); });
  module.def("explain", explain_table);
  module.def("load_result",
             [](const nb::bytes& bytes) { return Result{load_explanation(view_of(bytes))}; });
}

}  // namespace

void bind_results(nb::module_& module) {
  bind_pictures(module);
  bind_model(module);
  bind_result(module);
}

}  // namespace lpexplain::python
