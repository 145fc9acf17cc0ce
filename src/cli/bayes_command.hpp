#pragma once

#include "cli/console.hpp"

namespace lpexplain::cli {

/// `lpexplain bayes train | predict | evaluate`.
void add_bayes_command(CLI::App& app, Console& console);

}  // namespace lpexplain::cli
