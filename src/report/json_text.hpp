#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>

#include "base/number_text.hpp"
#include "lpexplain/explanation.hpp"
#include "report/figure.hpp"

namespace lpexplain {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

inline Json figure_json(std::optional<double> value) {
  return value ? Json(rounded_figure(*value)) : Json();
}

inline Json pair_json(std::span<const std::string> features, std::optional<FeaturePair> pair) {
  return pair ? Json::array({features[pair->first], features[pair->second]}) : Json();
}

Json outlier_json(const TableInfo& table, std::span<const std::string> features,
                  const Outlier& outlier);

Json notes_json(const TableInfo& table);
Json skipped_json(const TableInfo& table);

/// A rule without its counts.
Json filter_json(const TableInfo& table, const Rule& rule);

/// One line of ASCII, so that no control character reaches a terminal.
inline std::string json_text(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace lpexplain
