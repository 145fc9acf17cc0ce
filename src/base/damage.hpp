#pragma once

#include <string>
#include <string_view>

#include "lpexplain/error.hpp"

namespace lpexplain {

/// Throws the InputError that calls a model damaged because of `fault`.
[[noreturn]] inline void refuse_model(std::string_view fault) {
  throw InputError("the model is damaged: " + std::string(fault));
}

inline void require_of_model(bool holds, std::string_view fault) {
  if (!holds) refuse_model(fault);
}

}  // namespace lpexplain
