#include "bayes/tokens.hpp"

#include <utf8proc.h>

#include <array>
#include <cstdint>

#include "base/ascii.hpp"
#include "data/booleans.hpp"

namespace lpexplain {
namespace {

constexpr std::array<char, 128> ascii_in_words = [] {
  std::array<char, 128> table{};
  for (std::size_t code = 0; code < table.size(); ++code) {
    const auto c = static_cast<char>(code);
    table[code] = is_letter(c) || is_digit(c) || c == '_' ? to_lower(c) : ' ';
  }
  return table;
}();

bool is_word_character(utf8proc_int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
         (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO);
}

// Greek has two small sigmas for one capital, so only one may remain if case is not to matter.
utf8proc_int32_t lower_case(utf8proc_int32_t code) {
  return code == U'ς' ? static_cast<utf8proc_int32_t>(U'σ') : utf8proc_tolower(code);
}

}  // namespace

std::string_view value_form(std::string_view category) {
  if (const auto flag = as_boolean(category)) return *flag;
  const std::size_t first = category.starts_with('-') ? 1 : 0;
  const std::size_t mark = category.find_first_not_of("0123456789", first);
  if (mark == first || mark == std::string_view::npos) return category;
  const std::string_view zeros = category.substr(mark + 1);
  const bool is_fraction = (category[mark] == '.' || category[mark] == ',') && !zeros.empty() &&
                           zeros.size() != 3;  // 1,000 is not 1.
  const bool whole = is_fraction && zeros.find_first_not_of('0') == std::string_view::npos;
  return whole ? category.substr(0, mark) : category;
}

void blank_all_but_words(std::string_view text, std::string& words) {
  words.resize(2 * text.size());  // A small letter can be a byte longer than its capital.
  const auto* in = reinterpret_cast<const std::uint8_t*>(text.data());
  const std::uint8_t* const end = in + text.size();
  char* out = words.data();
  while (in < end) {
    if (*in < ascii_in_words.size()) {
      *out++ = ascii_in_words[*in++];
      continue;
    }
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(in, end - in, &code);
    in += std::max<utf8proc_ssize_t>(length, 1);
    code = length > 0 && is_word_character(code) ? lower_case(code) : ' ';
    out += utf8proc_encode_char(code, reinterpret_cast<std::uint8_t*>(out));
  }
  words.resize(out - words.data());
}

}  // namespace lpexplain
