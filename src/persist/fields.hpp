#pragma once

// Structs as CBOR, field by field and by name.

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lpexplain/cause.hpp"
#include "lpexplain/error.hpp"
#include "lpexplain/matrix.hpp"

/// A field that older bytes lack keeps its default.
#define LPX_FIELDS(Type, ...)                                                         \
  inline void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) { \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))          \
  }                                                                                   \
  inline void from_json(const nlohmann::json& json, Type& value) {                    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(LPX_READ_FIELD, __VA_ARGS__))            \
  }
#define LPX_READ_FIELD(name) \
  if (json.contains(#name)) json[#name].get_to(value.name);

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& value) {
    if (value) to = *value;
  }
  static void from_json(const json& from, std::optional<T>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};

namespace lpexplain {

/// The values' own bytes, as one item.
template <class T>
nlohmann::json to_blob(std::span<const T> values) {
  static_assert(std::is_trivially_copyable_v<T>);
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return nlohmann::json::binary({bytes, bytes + values.size_bytes()});
}

template <class T>
std::vector<T> from_blob(const nlohmann::json& blob) {
  std::vector<T> values(blob.get_binary().size() / sizeof(T));
  if (!values.empty())
    std::memcpy(values.data(), blob.get_binary().data(), values.size() * sizeof(T));
  return values;
}

template <class T>
void to_json(nlohmann::json& json, const Matrix<T>& matrix) {
  json = {matrix.rows(), matrix.columns(), to_blob(matrix.cells())};
}

template <class T>
void from_json(const nlohmann::json& json, Matrix<T>& matrix) {
  const std::vector<T> cells = from_blob<T>(json.at(2));
  const std::size_t rows = json.at(0), columns = json.at(1);
  if (cells.size() != rows * columns) throw InputError("a saved matrix lacks some of its cells");
  matrix = Matrix<T>(rows, columns);
  std::ranges::copy(cells, matrix.cells().begin());
}

inline std::string to_cbor(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

LPX_FIELDS(Predicate, column, test, limit, term, other, slope, values, joined, opposed)

}  // namespace lpexplain
