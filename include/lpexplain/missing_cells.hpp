#pragma once

#include <string>
#include <vector>

#include "lpexplain/read.hpp"

namespace lpexplain {

/// What meant "no value" in the table that a model was made from. The model keeps it, so that a
/// code such as -200 is not taken for a reading in later tables.
struct MissingCells {
  std::vector<std::string> added;
  bool defaults = true;  ///< As FormatOptions::default_missing.

  static MissingCells of(const FormatOptions& format) {
    return {format.missing, format.default_missing};
  }

  [[nodiscard]] FormatOptions applied_to(FormatOptions format) const {
    format.missing.insert(format.missing.end(), added.begin(), added.end());
    format.default_missing = format.default_missing && defaults;
    return format;
  }
};

}  // namespace lpexplain
