#include "io/source/message.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lpexplain::io {

std::string cite(std::string_view text) {
  constexpr std::size_t longest = 60;
  const auto inside_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  std::size_t kept = std::min(text.size(), longest);
  while (kept > 0 && kept < text.size() && inside_character(text[kept])) --kept;
  std::string shown(text.substr(0, kept));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, kept < text.size() ? "..." : "");
}

std::string listed(std::span<const std::string> names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 20);
  const std::string first = fmt::to_string(fmt::join(names.first(shown), ", "));
  return shown == names.size() ? first : fmt::format("{} and {} more", first, names.size() - shown);
}

}  // namespace lpexplain::io
