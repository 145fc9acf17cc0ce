// Models, and the rows that they assign.

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "base/threads.hpp"
#include "python/binding.hpp"
#include "report/figure.hpp"

namespace lpexplain::python {
namespace {

/// A new table's rows against a model. Its JSON and its columns are made only when asked for.
class Assigned {
 public:
  /// `model` must outlive it.
  Assigned(const ExplanationModel& model, const Table& table, const Context& context)
      : table_(in_keywords(table.info())), report_(model, table_) {
    rows_.reserve(table_.rows);
    const auto take = [&](const AssignedRows& assigned) {
      report_.add(assigned);
      rows_.insert(rows_.end(), assigned.rows.begin(), assigned.rows.end());
    };
    assign(model, table, take, context);
    table_.features = model.features;
    table_.categories = model.categories;
  }

  [[nodiscard]] std::string summary() const { return report_.summary(); }
  [[nodiscard]] std::string html() const { return report_.html("New rows against known groups"); }
  [[nodiscard]] std::string json() const {
    return report_.json_start() + report_.json_rows({rows_, {}}) + report_.json_end();
  }

  /// A known group's id, 0 for ordinary, -1 for new, -2 for not judged.
  [[nodiscard]] ArrayOut<std::int64_t> groups() const {
    return array_of<std::int64_t>([](const Assignment& row) -> std::int64_t {
      if (row.status == RowStatus::known) return static_cast<std::int64_t>(row.group) + 1;
      return row.status == RowStatus::novel ? -1 : row.status == RowStatus::not_judged ? -2 : 0;
    });
  }

  /// The fields of the JSON's rows, each as an array or a list. Times are in seconds.
  [[nodiscard]] nb::dict columns() const {
    nb::dict found;
    found["row"] = array_of<RowNumber>(&Assignment::row);
    if (!table_.id_column.empty()) {
      nb::list ids;
      for (const Assignment& row : rows_) ids.append(text_object(row.label.id));
      found["id"] = ids;
    }
    if (std::ranges::any_of(rows_,
                            [](const Assignment& row) { return row.label.time.has_value(); }))
      found["time"] =
          array_of<double>([](const Assignment& row) { return row.label.time.value_or(NAN); });
    found["group"] = array_of<double>([](const Assignment& row) {
      return row.status == RowStatus::known ? static_cast<double>(row.group + 1) : NAN;
    });
    found["best_pair"] = pairs_of(&Assignment::best_pair);
    found["shown_pair"] = pairs_of(&Assignment::shown_pair);
    found["score"] = figures_of(&Assignment::score);
    found["rarity"] = figures_of(&Assignment::rarity);
    found["clear"] = array_of<double>(
        [](const Assignment& row) { return row.clear ? static_cast<double>(*row.clear) : NAN; });
    found["columns"] = list_of([](const Assignment& row) { return row.reason.columns; },
                               [&](const auto& columns) { return names_of(columns); });
    found["reason"] =
        texts_of([](const Assignment& row) -> std::string_view { return row.reason.text; });
    found["reason_kind"] =
        texts_of([](const Assignment& row) { return reason_kind_name(row.reason.kind); });
    found["status"] = texts_of([](const Assignment& row) { return row_status_name(row.status); });
    found["probability"] = figures_of(&Assignment::probability);
    return found;
  }

  [[nodiscard]] bool has_dates() const { return table_.time_kind == TimeKind::date; }

 private:
  /// As in the JSON, what is not UTF-8 is replaced.
  static nb::object text_object(std::string_view text) {
    return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
  }

  template <class T>
  [[nodiscard]] ArrayOut<T> array_of(const auto& field) const {
    std::vector<T> values(rows_.size());
    parallel_blocks(rows_.size(), 8192, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) values[k] = std::invoke(field, rows_[k]);
    });
    return to_numpy(std::move(values));
  }

  [[nodiscard]] ArrayOut<double> figures_of(std::optional<double> Assignment::*field) const {
    return array_of<double>([&](const Assignment& row) {
      const std::optional<double>& figure = row.*field;
      return figure ? rounded_figure(*figure) : NAN;
    });
  }

  /// Rows with an equal `key` share one object.
  [[nodiscard]] nb::list list_of(const auto& key, const auto& object_for) const {
    std::map<decltype(key(rows_[0])), nb::object> made;
    nb::list list;
    for (const Assignment& row : rows_) {
      const auto [entry, is_new] = made.try_emplace(key(row));
      if (is_new) entry->second = object_for(entry->first);
      list.append(entry->second);
    }
    return list;
  }

  [[nodiscard]] nb::list texts_of(const auto& text) const { return list_of(text, text_object); }

  [[nodiscard]] nb::object names_of(const std::vector<ColumnNumber>& columns) const {
    nb::list names;
    for (const ColumnNumber column : columns) names.append(text_object(table_.name_of(column)));
    return nb::tuple(names);
  }

  [[nodiscard]] nb::list pairs_of(std::optional<FeaturePair> Assignment::*field) const {
    return list_of([&](const Assignment& row) { return row.*field; },
                   [&](const std::optional<FeaturePair>& pair) {
                     return pair ? names_of({pair->first, pair->second}) : nb::none();
                   });
  }

  TableInfo table_;
  AssignmentReport report_;
  std::vector<Assignment> rows_;
};

Assigned assign_table(const ExplanationModel& model, const OpenTable& open,
                      const Settings& settings) {
  return released(settings,
                  [&](const Context& context) { return Assigned(model, *open.table, context); });
}

}  // namespace

void bind_model(nb::module_& module) {
  nb::class_<Assigned>(module, "Assigned")
      .def("json", &Assigned::json, nb::call_guard<nb::gil_scoped_release>())
      .def("summary", &Assigned::summary)
      .def("html", &Assigned::html, nb::call_guard<nb::gil_scoped_release>())
      .def("groups", &Assigned::groups)
      .def("columns", &Assigned::columns)
      .def_prop_ro("has_dates", &Assigned::has_dates);
  nb::class_<ExplanationModel>(module, "Model")
      .def_ro("features", &ExplanationModel::features)
      .def_ro("optional_features", &ExplanationModel::optional_features)
      .def_ro("categories", &ExplanationModel::categories)
      .def("json", &ExplanationModel::to_json)
      .def("assign", assign_table, nb::keep_alive<0, 1>());
  module.def("load_model",
             [](const nb::bytes& json) { return ExplanationModel::from_json(view_of(json)); });
}

}  // namespace lpexplain::python
