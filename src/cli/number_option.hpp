#pragma once

// CLI11's own conversion wraps "-1" round to 2^64 - 1 and reads "010" as 8, so every numeric option
// goes through here.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "lpexplain/error.hpp"

namespace lpexplain::cli {

/// Throws InputError, naming `option`, unless all of `text` is a finite decimal number that fits.
template <class Number>
Number parse_number(std::string_view option, std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error == std::errc::result_out_of_range) {
    throw InputError(fmt::format("{}: {} is out of range", option, text));
  }
  if (error != std::errc() || stop != end || !std::isfinite(value)) {
    const char* const kind = std::is_floating_point_v<Number> ? "a number"
                             : std::is_signed_v<Number>       ? "a whole number"
                                                              : "a whole number, 0 or more";
    throw InputError(fmt::format("{} needs {}, not \"{}\"", option, kind, text));
  }
  return value;
}

namespace detail {

template <class Number, class Target>
CLI::Option* add_number_option(CLI::App& command, const std::string& name, Target& target,
                               const std::string& help) {
  const auto store = [name, &target](const std::string& text) {
    target = parse_number<Number>(name, text);
  };
  return command.add_option_function<std::string>(name, store, help)
      ->type_name(std::is_integral_v<Number> ? "N" : "X");
}

}  // namespace detail

/// The help shows the value that `target` holds now as the default.
template <class Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, Number& target,
                        const std::string& help) {
  return detail::add_number_option<Number>(command, name, target, help)
      ->default_str(fmt::format("{}", target));
}

template <class Number>
CLI::Option* add_number(CLI::App& command, const std::string& name, std::optional<Number>& target,
                        const std::string& help) {
  return detail::add_number_option<Number>(command, name, target, help);
}

}  // namespace lpexplain::cli
