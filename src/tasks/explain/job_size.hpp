#pragma once

#include <cstddef>

#include "backend.hpp"
#include "lpexplain/options.hpp"
#include "lpexplain/table.hpp"

namespace lpexplain {

/// What an explanation will cost, known before it starts.
struct JobSize {
  const Options& options;
  RowNumber rows;
  std::size_t features;
  std::size_t outliers;
  bool may_screen = !options.match.exact && options.method != Method::paper;

  /// Whether a few trees first choose the pairs that get a whole forest.
  [[nodiscard]] bool screens() const;

  /// Throws InputError if the table is past a limit, or its sample would not fit in memory.
  void require_readable() const;
  /// The most that the stages hold at once in a GPU's memory, with their tiles at the least.
  [[nodiscard]] double gpu_bytes() const;
  /// Throws InputError if the stages would not fit in the host's free memory, and DeviceError if
  /// not in a GPU's.
  void require_memory_on(Backend& backend) const;
  /// Roughly, on one CPU core.
  [[nodiscard]] double core_seconds() const;
};

}  // namespace lpexplain
