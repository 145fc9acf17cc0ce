#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace lpexplain::simulator {

/// A fault of the code under test, or something that the simulator cannot run. Its text opens with
/// its kind, such as "race: ".
class Finding : public std::runtime_error {
 public:
  template <class... Arguments>
  Finding(std::string_view kind, fmt::format_string<Arguments...> detail, Arguments&&... arguments)
      : std::runtime_error(std::string(kind) + ": " +
                           fmt::format(detail, std::forward<Arguments>(arguments)...)) {}

  /// The same finding, with one more line.
  Finding(const Finding& finding, const std::string& line)
      : std::runtime_error(finding.what() + ("\n  " + line)) {}

  /// In a race, the instruction that came first.
  std::optional<std::uint32_t> rival_instruction;
};

}  // namespace lpexplain::simulator
