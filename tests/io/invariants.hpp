#pragma once

// What must hold for any bytes at all. The fuzzers and the seeded tests both call these.

#include <span>
#include <string_view>

namespace lpexplain::test {

struct FuzzTarget {
  std::string_view name;
  /// Refusing the input is fine. Any exception that comes out is a fault.
  void (*check)(std::string_view input);
};

/// One for each parser of ours. fuzz/inputs has a folder of inputs under each name.
std::span<const FuzzTarget> fuzz_targets();

}  // namespace lpexplain::test
