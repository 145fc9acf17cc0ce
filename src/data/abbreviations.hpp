#pragma once

#include <algorithm>
#include <string_view>

#include "base/ascii.hpp"

namespace lpexplain {

/// As EU and APAC are, among which NA may be a value.
inline bool is_abbreviation(std::string_view word) {
  return word.size() >= 2 && word.size() <= 5 && std::ranges::all_of(word, is_upper) &&
         word != "TRUE" && word != "FALSE" && word != "YES";
}

}  // namespace lpexplain
