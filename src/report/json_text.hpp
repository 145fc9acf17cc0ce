#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace lpexplain {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// One line of ASCII, so that no control character reaches a terminal.
inline std::string json_text(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace lpexplain
