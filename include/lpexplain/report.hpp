#pragma once

#include <string>
#include <vector>

#include "lpexplain/explanation.hpp"

namespace lpexplain {

struct SummaryOptions {
  /// Give every outlier's reason. Otherwise that is done for a few outliers only, and each clear
  /// group has one example.
  bool all_rows = false;
};

/// A few lines for people, safe for a terminal.
std::string to_summary(const Explanation& explanation, const SummaryOptions& options = {});

/// The format "lpexplain-explanation", version 1, in ASCII.
std::string to_json(const Explanation& explanation);

/// One line for each outlier: its group, its reason and its values.
std::string to_csv(const Explanation& explanation);

struct NamedFile {
  std::string name;  ///< Holds nothing from the table.
  std::string bytes;
};

/// X.npy, SQ.npy, V.npy, S.npy, W.npy, and matched.npy for the outliers that S holds.
std::vector<NamedFile> to_npy(const StageArrays& arrays);

}  // namespace lpexplain
