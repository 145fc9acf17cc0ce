#pragma once

#include <string>
#include <vector>

namespace lpexplain {

/// What meant "no value" in the table that a model was made from. The model keeps it, so that a
/// code such as -200 is not taken for a reading in later tables.
struct MissingCells {
  std::vector<std::string> added;
  bool defaults = true;  ///< As FormatOptions::default_missing.
};

}  // namespace lpexplain
