#pragma once

#include <string>

namespace lpexplain {

/// Why a group is odd.
struct GroupReason {
  std::string text;
};

/// Why one row is odd.
struct RowReason {
  std::string text;
};

}  // namespace lpexplain
