#pragma once

#include "cli/console.hpp"

namespace lpexplain::cli {

/// `lpexplain assign`.
void add_assign_command(CLI::App& app, Console& console);

}  // namespace lpexplain::cli
