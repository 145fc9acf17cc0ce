#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <utility>

#include "base/lists.hpp"
#include "lpexplain/assign.hpp"
#include "persist/envelope.hpp"

namespace lpexplain {
namespace {

/// One list for each column. Whole numbers lose their ".0", and missing values are null.
ModelJson columns_json(const Matrix<double>& values) {
  ModelJson columns = ModelJson::array();
  for (std::size_t j = 0; j < values.columns(); ++j) {
    ModelJson& cells = columns.emplace_back(ModelJson::array());
    for (std::size_t i = 0; i < values.rows(); ++i) {
      const double value = values(i, j);
      if (std::isnan(value)) {
        cells.emplace_back(nullptr);
      } else if (std::abs(value) < 1e15 && value == std::trunc(value)) {
        cells.emplace_back(static_cast<std::int64_t>(value));
      } else {
        cells.emplace_back(value);
      }
    }
  }
  return columns;
}

/// Without any column, it has `no_rows`.
Matrix<double> read_columns(const ModelJson& columns, std::size_t count, std::size_t no_rows = 0) {
  require_of_model(columns.size() == count, "it has too many or too few columns of values");
  const std::size_t rows = count == 0 ? no_rows : columns.at(0).size();
  for (const ModelJson& cells : columns) {
    require_of_model(cells.size() == rows, "its columns differ in length");
  }
  Matrix<double> values(rows, count);
  for (std::size_t j = 0; j < count; ++j) {
    for (std::size_t i = 0; i < rows; ++i) {
      const ModelJson& cell = columns[j].at(i);
      values(i, j) = cell.is_null() ? std::nan("") : cell.get<double>();
    }
  }
  return values;
}

// In the order of the enumerators.
constexpr std::array<std::string_view, 6> saved_tests{"at_least", "at_most", "in",
                                                      "not_in",   "missing", "differs"};
constexpr std::array<std::string_view, 6> saved_terms{"column", "trend", "product",
                                                      "ratio",  "sum",   "factors"};

ModelJson saved_rule(const RowFilter& rule) {
  ModelJson clauses = ModelJson::array();
  for (const Clause& clause : rule) {
    ModelJson& predicates = clauses.emplace_back(ModelJson::array());
    for (const auto& [column, test, limit, term, other, slope, values, joined, opposed] : clause) {
      predicates.push_back({{"column", column},
                            {"test", saved_tests.at(static_cast<std::size_t>(test))},
                            {"limit", limit},
                            {"term", saved_terms.at(static_cast<std::size_t>(term))},
                            {"other", other},
                            {"slope", slope},
                            {"values", values},
                            {"joined", joined},
                            {"opposed", opposed}});
    }
  }
  return clauses;
}

template <class Choice>
Choice read_choice(std::span<const std::string_view> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  require_of_model(found != names.end(), "a rule has a condition of no known kind");
  return static_cast<Choice>(found - names.begin());
}

/// Version 2 has none.
std::vector<ColumnNumber> read_list(const ModelJson& predicate, const char* key) {
  std::vector<ColumnNumber> columns;
  for (const ModelJson& column : predicate.value(key, ModelJson::array()))
    columns.push_back(model_count(column));
  return columns;
}

RowFilter read_rule(const ModelJson& clauses) {
  RowFilter rule;
  for (const ModelJson& predicates : clauses) {
    Clause& clause = rule.emplace_back();
    for (const ModelJson& saved : predicates) {
      clause.push_back({model_count(saved.at("column")),
                        read_choice<Predicate::Test>(saved_tests, saved.at("test")),
                        saved.at("limit"),
                        read_choice<Predicate::Term>(saved_terms, saved.at("term")),
                        model_count(saved.at("other")), saved.at("slope"), saved.at("values"),
                        read_list(saved, "joined"), read_list(saved, "opposed")});
    }
  }
  return rule;
}

ModelJson known_group_json(const KnownGroup& group) {
  ModelJson plots = ModelJson::array();
  for (const auto& [features, members] : group.plots) {
    plots.push_back(
        {{"features", {features.first, features.second}}, {"members", columns_json(members)}});
  }
  return {{"size", group.size},           {"clear", group.clear},
          {"reason", group.reason},       {"rule", saved_rule(group.rule)},
          {"precision", group.precision}, {"columns", group.columns},
          {"plots", std::move(plots)}};
}

KnownGroup read_known_group(const ModelJson& json) {
  KnownGroup group{model_count(json.at("size")), json.at("clear"), json.at("reason")};
  for (const ModelJson& plot : json.at("plots")) {
    const ModelJson& features = plot.at("features");
    group.plots.push_back({{model_count(features.at(0)), model_count(features.at(1))},
                           read_columns(plot.at("members"), 2)});
  }
  // Version 1 knew a group by its plots alone.
  if (!json.contains("rule")) {
    for (const KnownPlot& plot : group.plots)
      group.columns.insert(group.columns.end(), {plot.features.first, plot.features.second});
    group.columns = sorted_distinct(std::move(group.columns));
    return group;
  }
  group.rule = read_rule(json.at("rule"));
  group.precision = json.at("precision");
  for (const ModelJson& column : json.at("columns")) group.columns.push_back(model_count(column));
  return group;
}

std::uint64_t read_seed(const std::string& text) {
  std::uint64_t seed = 0;
  std::from_chars(text.data(), text.data() + text.size(), seed);
  require_of_model(std::to_string(seed) == text, "its seed is not a whole number");
  return seed;
}

}  // namespace

std::string ExplanationModel::to_json() const {
  // The seed is text, as many JSON tools round numbers to 53 bits.
  ModelJson model{{"features", features},
                  {"optional_features", optional_features},
                  {"categories", categories},
                  {"missing", missing},
                  {"seed", std::to_string(seed)},
                  {"groups", ModelJson::array()},
                  {"ordinary_categories", ModelJson::array()}};
  for (const KnownGroup& group : groups) model["groups"].push_back(known_group_json(group));
  for (const auto& [values, codes] : ordinary_categories)
    model["ordinary_categories"].push_back({{"values", values}, {"codes", codes}});
  model["ordinary_values"] = columns_json(ordinary_values);
  return seal_model(model_format, std::move(model));
}

ExplanationModel ExplanationModel::from_json(std::string_view json) {
  return open_model(model_format, json, [](const ModelJson& saved) {
    ExplanationModel model;
    saved.at("features").get_to(model.features);
    saved.at("missing").get_to(model.missing);
    model.seed = read_seed(saved.at("seed"));
    model.optional_features = saved.value("optional_features", std::vector<std::string>());
    model.categories = saved.value("categories", std::vector<std::string>());
    for (const ModelJson& group : saved.at("groups"))
      model.groups.push_back(read_known_group(group));
    std::vector<CategoryCells>& cells = model.ordinary_categories;
    for (const ModelJson& each : saved.value("ordinary_categories", ModelJson::array()))
      cells.push_back({each.at("values"), each.at("codes")});
    model.ordinary_values = read_columns(saved.at("ordinary_values"), model.features.size(),
                                         cells.empty() ? 0 : cells[0].codes.size());
    // Version 1 named categories only to have them carried into the output.
    if (!saved.contains("ordinary_categories"))
      cells.assign(model.categories.size(),
                   {{}, Indices(model.ordinary_values.rows(), CategoryCells::missing)});
    return model;
  });
}

}  // namespace lpexplain
