#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "lpexplain/generate.hpp"
#include "support/command.hpp"

namespace lpexplain::test {

using Arguments = std::vector<std::string>;

std::string example_path();

/// The table as CSV, with columns x0, x1, ... and `outlier`. Values keep every digit.
std::string labelled_csv(const PlantedTable& table);

/// Runs `explain` on the table, given on standard input.
CommandResult run_explain(const PlantedTable& table, Arguments options = {});

/// The JSON of `explain`. Fails the test unless the run succeeds and the answer is valid: every
/// outlier in one group, every group with a plot of two features, every figure in its range.
nlohmann::json explain_json(const PlantedTable& table, Arguments options = {});
nlohmann::json explain_json(const std::string& path, Arguments options = {});

/// Each group's members, and the features of its first `most` plots.
nlohmann::json groups_and_plots(const nlohmann::json& answer, std::size_t most = 3);

}  // namespace lpexplain::test
