#include <charconv>
#include <cmath>
#include <string>
#include <utility>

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

Matrix<double> read_columns(const ModelJson& columns, std::size_t count) {
  require_of_model(columns.size() == count, "it has too many or too few columns of values");
  const std::size_t rows = columns.at(0).size();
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

ModelJson known_group_json(const KnownGroup& group) {
  ModelJson plots = ModelJson::array();
  for (const auto& [features, members] : group.plots) {
    plots.push_back(
        {{"features", {features.first, features.second}}, {"members", columns_json(members)}});
  }
  return {{"size", group.size},
          {"clear", group.clear},
          {"reason", group.reason},
          {"plots", std::move(plots)}};
}

KnownGroup read_known_group(const ModelJson& json) {
  KnownGroup group{model_count(json.at("size")), json.at("clear"), json.at("reason")};
  for (const ModelJson& plot : json.at("plots")) {
    const ModelJson& features = plot.at("features");
    group.plots.push_back({{model_count(features.at(0)), model_count(features.at(1))},
                           read_columns(plot.at("members"), 2)});
  }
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
  ModelJson model{{"features", features},         {"missing", missing},
                  {"seed", std::to_string(seed)}, {"trees", score.trees.value_or(0)},
                  {"sample", score.sample},       {"top_pairs", score.top_pairs},
                  {"groups", ModelJson::array()}, {"classifier", BayesFormat::write(classifier)}};
  for (const KnownGroup& group : groups) model["groups"].push_back(known_group_json(group));
  if (!categories.empty()) model["categories"] = categories;
  if (screens) model["screens"] = true;
  model["ordinary_values"] = columns_json(ordinary_values);
  return seal_model(model_format, std::move(model));
}

ExplanationModel ExplanationModel::from_json(std::string_view json) {
  return open_model(model_format, json, [](const ModelJson& saved) {
    ExplanationModel model;
    saved.at("features").get_to(model.features);
    saved.at("missing").get_to(model.missing);
    model.seed = read_seed(saved.at("seed"));
    model.score = {model_count(saved.at("trees")), model_count(saved.at("sample")),
                   model_count(saved.at("top_pairs"))};
    for (const ModelJson& group : saved.at("groups"))
      model.groups.push_back(read_known_group(group));
    model.classifier = BayesFormat::read(saved.at("classifier"));
    model.ordinary_values = read_columns(saved.at("ordinary_values"), model.features.size());
    model.screens = saved.value("screens", false);
    model.categories = saved.value("categories", std::vector<std::string>());
    return model;
  });
}

}  // namespace lpexplain
