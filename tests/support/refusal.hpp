#pragma once

#include <gmock/gmock.h>

#include <string>

#include "lpexplain/error.hpp"

namespace lpexplain::test {

/// Matches a call that throws InputError with `words` in its message.
inline auto is_refused_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

}  // namespace lpexplain::test
