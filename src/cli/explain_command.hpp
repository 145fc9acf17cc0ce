#pragma once

#include <string>

#include "cli/console.hpp"
#include "lpexplain/options.hpp"
#include "lpexplain/read.hpp"

namespace lpexplain::cli {

/// Reads a table, and detects its outliers if nothing else chooses them.
Dataset read_with_outliers(const std::string& path, const ReadOptions& reading,
                           const Options& method, const Context& context);

void add_explain_command(CLI::App& app, Console& console);

}  // namespace lpexplain::cli
