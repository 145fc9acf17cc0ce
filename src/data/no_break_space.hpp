#pragma once

// Text that was copied from a web page has no-break spaces, which look like any other.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace lpexplain {

inline constexpr std::string_view no_break_space = "\u00A0";

/// `text` with a plain space for each. The result may lie in `room`, and so may `text`.
inline std::string_view with_plain_spaces(std::string_view text, std::string& room) {
  std::size_t at = text.find(no_break_space);
  if (at == std::string_view::npos) return text;
  std::string plain;
  for (; at != std::string_view::npos; at = text.find(no_break_space)) {
    plain.append(text.substr(0, at)).push_back(' ');
    text.remove_prefix(at + no_break_space.size());
  }
  return room = std::move(plain.append(text));
}

}  // namespace lpexplain
