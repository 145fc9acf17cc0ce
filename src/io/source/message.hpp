#pragma once

// The wording of the readers' errors and notes.

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "lpexplain/error.hpp"

namespace lpexplain::io {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

/// Text from the file in quotation marks, on one line, and shortened if it is long.
std::string cite(std::string_view text);

/// "a, b, c", shortened if there are many.
std::string listed(std::span<const std::string> names);

}  // namespace lpexplain::io
