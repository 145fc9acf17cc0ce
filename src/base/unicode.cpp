#include "base/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "base/ascii.hpp"

namespace lpexplain {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

/// Text that is not UTF-8 stays as it is.
std::string normalized(std::string_view text, int options) {
  std::uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

std::string composed(std::string_view text) { return normalized(text, 0); }

std::string plain_form(std::string_view text) {
  return is_ascii(text) ? to_lower(text) : normalized(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
}

bool look_alike(std::string_view a, std::string_view b) {
  return is_ascii(a) && is_ascii(b) ? same_letters(a, b) : plain_form(a) == plain_form(b);
}

}  // namespace lpexplain
