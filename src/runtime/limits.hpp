#pragma once

// What the engine refuses, before the work starts.

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "lpexplain/error.hpp"

namespace lpexplain {

inline constexpr std::size_t most_features = 2'000;
inline constexpr std::size_t most_outliers = 10'000'000;
inline constexpr std::size_t most_groups = 256;
inline constexpr std::size_t most_plots = 1'000;

template <class Number>
void require_within(std::string_view name, Number value, Number least, Number most) {
  if (!(value >= least && value <= most)) {
    throw InputError(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
  }
}

void require_forest(std::size_t trees, std::size_t sample);

/// The words of a refusal: the job's size, and what to change.
std::string memory_shortage(double needed, double free, std::string_view what,
                            std::string_view remedy);

/// Throws InputError if the host cannot hold `bytes` for `what`, and says what to change.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

}  // namespace lpexplain
