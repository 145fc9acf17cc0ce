#pragma once

// A boolean is one of two categories, however it was spelled or stored.

#include <optional>
#include <string_view>

#include "base/ascii.hpp"

namespace lpexplain {

constexpr std::string_view boolean_cell(bool value) { return value ? "True" : "False"; }

/// Empty unless `text` is one of the two, in any letter case.
constexpr std::optional<std::string_view> as_boolean(std::string_view text) {
  for (const bool value : {false, true}) {
    if (same_letters(text, boolean_cell(value))) return boolean_cell(value);
  }
  return std::nullopt;
}

}  // namespace lpexplain
