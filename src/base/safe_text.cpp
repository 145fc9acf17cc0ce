#include "lpexplain/safe_text.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <iterator>

namespace lpexplain {
namespace {

bool is_control(char32_t c) {
  const bool breaks_or_reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  const bool banned_in_xml = c == 0xfffe || c == 0xffff;
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || breaks_or_reorders || banned_in_xml;
}

/// Valid UTF-8 with the control characters spelt out, but for those in `kept`.
std::string spell_out_controls(std::string_view text, std::u32string_view kept) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return std::string(text);
  }
  std::string safe;
  for (const char32_t c : utf8::utf8to32(utf8::replace_invalid(text))) {
    const auto code = static_cast<std::uint32_t>(c);
    if (!is_control(c) || kept.find(c) != std::u32string_view::npos) {
      utf8::append(code, std::back_inserter(safe));
    } else {
      safe += code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
  }
  return safe;
}

bool starts_a_formula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");  // Spreadsheets may trim these.
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string terminal_text(std::string_view text) { return spell_out_controls(text, U""); }

std::string csv_field(std::string_view text) {
  std::string field = spell_out_controls(text, U"\t\n");
  if (starts_a_formula(field)) field.insert(field.begin(), '\'');
  // In many countries a spreadsheet splits at semicolons too.
  if (std::ranges::none_of(field, [](char c) {
        return c == ',' || c == ';' || c == '"' || c == '\t' || c == '\n';
      })) {
    return field;
  }
  std::string quoted = "\"";
  for (const char c : field) {
    if (c == '"') quoted += '"';
    quoted += c;
  }
  return quoted += '"';
}

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : terminal_text(text)) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        escaped += c;
    }
  }
  return escaped;
}

}  // namespace lpexplain
