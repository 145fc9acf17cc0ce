#pragma once

#include "cli/console.hpp"

namespace lpexplain::cli {

/// `lpexplain detect TABLE`: outlier scores alone.
void add_detect_command(CLI::App& app, Console& console);

}  // namespace lpexplain::cli
